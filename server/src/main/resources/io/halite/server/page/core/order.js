// Orders values that the server has written as text.
import { isNumeric } from './api.js';

const BEYOND_NUMBERS = { '-inf': -1, inf: 1, nan: 2 };

/** Exact where doubles are not: two values of one DECIMAL column have the same scale. */
function compareNumbers(a, b) {
  if (a in BEYOND_NUMBERS || b in BEYOND_NUMBERS) return (BEYOND_NUMBERS[a] ?? 0) - (BEYOND_NUMBERS[b] ?? 0);
  if (Number(a) !== Number(b) || !/^-?[\d.]+$/.test(a + b.replace('-', ''))) return Number(a) - Number(b) || 0;
  return Number(BigInt(a.replace('.', '')) - BigInt(b.replace('.', '')));
}

/** A date, time or timestamp as the server writes it, as whole seconds and a fraction. */
function secondsOf(text) {
  const [, year = 0, month = 1, day = 1] = /^(\d+)-(\d+)-(\d+)/.exec(text) ?? [];
  const [, clock = '0', fraction = 0, sign = '+', offset = '0'] =
    /(\d\d:\d\d:\d\d)(\.\d+)?(?:([+-])([\d:]+))?/.exec(text) ?? [];
  const seconds = (time) => time.split(':').reduce((total, part, i) => total + part * 60 ** (2 - i), 0);
  const midnight = new Date(0).setUTCFullYear(text.includes('BC') ? 1 - year : year, month - 1, day) / 1000;
  return [midnight + seconds(clock) - (sign === '-' ? -1 : 1) * seconds(offset), Number(fraction)];
}

/** It reads each text once. */
function timeOrder() {
  const known = new Map();
  const read = (text) => known.get(text) ?? known.set(text, secondsOf(text)).get(text);
  return (a, b) => read(a)[0] - read(b)[0] || read(a)[1] - read(b)[1];
}

/** Compares two values of a type, neither of them NULL. Undefined unless they are numbers or times. */
export function orderOf(type) {
  if (isNumeric(type)) return compareNumbers;
  return /^(DATE|TIME)[A-Z ]*$/.test(type) ? timeOrder() : undefined;
}
