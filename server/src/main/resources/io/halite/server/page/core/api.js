// The page's only way to the server, and the login that each request carries.
import { update } from './screen.js';

const TOKEN = 'halite-token';

/** `user` outlasts an expiry, so that the same person can go on where they were. */
export const login = { active: false, user: null, admin: false };

/** A failure whose message is meant for the user. */
export class Problem extends Error {
  constructor(message, sqlstate) {
    super(message);
    this.sqlstate = sqlstate;
  }
}

async function send(method, path, { body, signal, headers } = {}) {
  let reply;
  try {
    reply = await fetch(`api/${path}`, {
      method,
      signal,
      body: body && JSON.stringify(body),
      headers: {
        'Content-Type': 'application/json',
        'Halite-Token': localStorage.getItem(TOKEN) ?? 'none',
        ...headers,
      },
    });
  } catch {
    throw new Problem('The server cannot be reached. Check that it is running, and try again.');
  }
  if (reply.ok) return reply;
  if (reply.status === 401) {
    localStorage.removeItem(TOKEN);
    update(login, { active: false });
  }
  const { error } = await reply.json().catch(() => ({}));
  throw new Problem(error?.message ?? `The server answered with status ${reply.status}.`, error?.sqlstate);
}

export async function get(path, signal) {
  return (await send('GET', path, { signal })).json();
}

export async function logIn(user, password) {
  const credential = btoa(String.fromCodePoint(...new TextEncoder().encode(`${user}:${password}`)));
  const reply = await send('POST', 'login', { headers: { Authorization: `Basic ${credential}` } });
  localStorage.setItem(TOKEN, (await reply.json()).token);
  await resume();
}

/** Takes up the login that this browser has, if any. */
export async function resume() {
  if (!localStorage.getItem(TOKEN)) return;
  const { user, admin } = await get('login');
  if (login.user === null || login.user === user) {
    update(login, { active: true, user, admin });
  } else {
    location.reload();
  }
}

export async function logOut() {
  await send('DELETE', 'login');
  localStorage.removeItem(TOKEN);
  sessionStorage.clear();
  location.reload();
}

// All tabs share one login, so what this one shows may be another user's now.
addEventListener('storage', (event) => {
  if (event.key !== TOKEN) return;
  update(login, { active: false });
  if (login.user === null) location.reload();
  else resume().catch(() => location.reload());
});

/** A statement's columns and first rows, with every cell as text or null. Aborting cancels it. */
export async function run(sql, { signal, ...options } = {}) {
  return (await send('POST', 'preview', { body: { sql, ...options }, signal })).json();
}

export function isNumeric(type) {
  return /^(TINYINT|SMALLINT|INTEGER|BIGINT|FLOAT|DOUBLE|DECIMAL(\(.*\))?)$/.test(type);
}

/** Rows as objects, with numbers and booleans. For the system's own figures, not for users' data. */
export async function select(sql, options) {
  const { columns, rows } = await run(sql, options);
  const readers = columns.map(({ type }) =>
    isNumeric(type) ? Number : type === 'BOOLEAN' ? (text) => text === 'true' : String,
  );
  return rows.map((row) =>
    Object.fromEntries(row.map((text, i) => [columns[i].name, text === null ? null : readers[i](text)])),
  );
}

/** All of a query's rows, with any text that a spreadsheet would run made harmless by the server. */
export async function csv(sql, settings, signal) {
  const reply = await send('POST', 'query?format=csv', { body: { sql, settings }, signal });
  return reply.blob().catch(() => {
    throw new Problem('The query failed before its last row, so nothing was saved.');
  });
}
