// The system's own figures, for people to read. A user's data is never rounded or reformatted.

/** For a figure that is unknown, or that the user may not see. */
export const UNKNOWN = '–';

const WHOLE = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
const SHORT = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });
const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const MOMENT = new Intl.DateTimeFormat('en', {
  month: 'short',
  day: 'numeric',
  hour: '2-digit',
  minute: '2-digit',
  second: '2-digit',
  hourCycle: 'h23',
});

const orUnknown = (format) => (value) => (value === null || value === undefined ? UNKNOWN : format(value));

export const count = orUnknown(WHOLE.format);
export const compact = orUnknown(COMPACT.format);
export const short = orUnknown(SHORT.format);

export const bytes = orUnknown((size) => {
  const units = ['B', 'kB', 'MB', 'GB', 'TB', 'PB'];
  const power = Math.max(0, Math.min(units.length - 1, Math.floor(Math.log10(Math.abs(size) / 0.9995) / 3)));
  return `${SHORT.format(size / 1000 ** power)} ${units[power]}`;
});

export const duration = orUnknown((milliseconds) => {
  if (milliseconds < 999.5) return `${SHORT.format(milliseconds)} ms`;
  return milliseconds < 120_000
    ? `${SHORT.format(milliseconds / 1000)} s`
    : `${SHORT.format(milliseconds / 60_000)} min`;
});

export function plural(number, one, many = `${one}s`) {
  return `${count(number)} ${number === 1 ? one : many}`;
}

/** Milliseconds since 1970 of a timestamp as the server writes it. One with no offset is in UTC. */
export function instant(text) {
  const [, date, time = '00:00:00', hours = '+00', minutes = ':00'] = /^(\S+)(?: ([\d:.]+)([+-]\d\d)?(:\d\d)?)?/.exec(
    text,
  );
  return Date.parse(`${date}T${time}${hours}${minutes}`);
}

export const moment = orUnknown((text) => MOMENT.format(instant(text)));

export function clip(text, length) {
  const characters = [...text.slice(0, 2 * length + 1)];
  return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : text;
}

export function sum(items, valueOf) {
  return items.reduce((total, item) => total + (valueOf(item) ?? 0), 0);
}
