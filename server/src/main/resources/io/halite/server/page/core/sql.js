// Reads and writes SQL text. Every name or value that goes into a statement is quoted here.

export const KEYWORDS = `
  ADD ADVISE ADVISED ALL ALTER ANALYZE AND ANTI ANY APPLY ARRAY AS ASC ASOF ASYNC BETWEEN BLOOM BOTH BUDGET BUILD BY
  CASE CAST COPY CREATE CROSS CUBE CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP CURRENT_USER DESC DESCRIBE DISTINCT
  DROP ELSE END EVERY EXCEPT EXISTS EXPLAIN EXTERNAL FALSE FETCH FILTER FOR FORCE FROM FULL GRANT GROUP HAVING ILIKE
  IN INDEX INNER INTERSECT INTERVAL INTO IS ISNULL JOIN LATERAL LEADING LEFT LIKE LIMIT LOCALTIME LOCALTIMESTAMP
  LOCATION MEASURES MERGE MODEL NATURAL NOT NOTNULL NULL NULLS OFFSET ON ONLY OPTIONS OR ORDER OUTER OVER PARTITION
  POSITIONAL QUALIFY RECURSIVE REPLACE REVOKE RIGHT ROLLUP SEGMENTS SELECT SEMI SESSION_USER SET SHARD SHOW SIMILAR
  SOME SORT STORED TABLE THEN TO TRAILING TRUE UNION UNNEST USING VALUES VERIFY VIEW WHEN WHERE WINDOW WITH
`.match(/\w+/g);

const TOKEN = new RegExp(
  [
    /(?<comment>--[^\r\n]*|\/\*.*?(?:\*\/|$))/,
    /(?<string>[eE]'(?:[^'\\]|\\.?|'')*'?|(?:'[^']*')+|'[^']*)/,
    /(?<quoted>(?:"[^"]*")+|"[^"]*|(?:`[^`]*`)+|`[^`]*)/,
    /(?<number>\d+(?:\.\d+)?)/,
    /(?<word>[\p{L}_][\p{L}\p{N}_$]*)/u,
    /(?<space>\s+)/,
    /(?<symbol>.)/,
  ]
    .map((part) => part.source)
    .join('|'),
  'gsu',
);

export function tokens(sql) {
  return Array.from(sql.matchAll(TOKEN), ({ 0: text, index, groups }) => ({
    text,
    start: index,
    end: index + text.length,
    kind: Object.keys(groups).find((kind) => groups[kind] !== undefined),
  }));
}

function significant(sql) {
  return tokens(sql).filter(({ kind }) => kind !== 'space' && kind !== 'comment');
}

export function quote(name) {
  return `"${name.replaceAll('"', '""')}"`;
}

export function literal(text) {
  return `'${text.replaceAll("'", "''")}'`;
}

export function isKeyword(word) {
  return KEYWORDS.includes(word.toUpperCase());
}

/** For text that a person goes on to edit. */
export function quoteIfNeeded(name) {
  return /^[a-z_]\w*$/i.test(name) && !isKeyword(name) ? name : quote(name);
}

export function unquote(text) {
  const [mark] = text;
  if (mark !== '"' && mark !== '`') return text;
  return text.slice(1, text.length > 1 && text.endsWith(mark) ? -1 : undefined).replaceAll(mark + mark, mark);
}

/** The names that some SQL mentions, in lower case, each with any qualifier before its dot. */
export function names(sql) {
  const all = significant(sql);
  const nameOf = (token) => unquote(token.text).toLowerCase();
  return all.flatMap((token, i) => {
    if (token.kind !== 'word' && token.kind !== 'quoted') return [];
    const qualifier = i >= 2 && all[i - 1].text === '.' ? nameOf(all[i - 2]) : null;
    return [{ name: nameOf(token), qualifier, qualifies: all[i + 1]?.text === '.' }];
  });
}

/** A script's statements, with their places in it. */
export function statements(script) {
  const found = [];
  let open = null;
  for (const { text, start, end } of significant(script)) {
    if (text === ';') {
      open = null;
    } else if (open) {
      open.end = end;
    } else {
      found.push((open = { start, end }));
    }
  }
  return found.map(({ start, end }) => ({ start, end, sql: script.slice(start, end) }));
}

/** Splits expressions at the commas that are outside brackets and quotes. */
export function splitList(list) {
  const items = [''];
  let depth = 0;
  for (const { text } of tokens(list ?? '')) {
    depth += ['(', '['].includes(text) - [')', ']'].includes(text);
    if (text === ',' && depth === 0) items.push('');
    else items[items.length - 1] += text;
  }
  return items.map((item) => item.trim()).filter(Boolean);
}

/** Whether running it again changes nothing. */
export function isQuery(sql) {
  return /^(select|with|from|values|table|\()$/i.test(significant(sql)[0]?.text ?? '');
}

/** The server takes a setting's name with or without its underscores. */
export function withoutSetting(settings, name) {
  const bare = (key) => key.replaceAll('_', '');
  return Object.fromEntries(Object.entries(settings).filter(([key]) => bare(key) !== bare(name)));
}

/** The name and value that a SET statement gives, or null for any other statement. */
export function setting(sql) {
  const text = tokens(sql)
    .map((token) => (token.kind === 'comment' ? ' ' : token.text))
    .join('')
    .trim();
  const match = /^set\s+(?:time\s+zone\b|["`]?(\w+)["`]?\s*(?:=|to\b))\s*(.+)$/is.exec(text);
  if (!match) return null;
  const value = match[2].startsWith("'") ? match[2].slice(1, -1).replaceAll("''", "'") : unquote(match[2]);
  return { name: (match[1] ?? 'time_zone').toLowerCase(), value };
}
