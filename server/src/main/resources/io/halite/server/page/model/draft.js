// A model's definition while the form edits it. Keys that the form does not know pass through.
import { Problem } from '../core/api.js';

const same = (a, b) => a.toLowerCase() === b.toLowerCase();
const without = (names, name) => names.filter((each) => !same(each, name));

export function newGroup() {
  return { includes: [], mandatory: [], hierarchies: [], joints: [] };
}

/** The JSON form may have comments. */
export function parseDefinition(text) {
  try {
    return JSON.parse(text.replace(/("(?:[^"\\]|\\.)*")|\/\/.*|\/\*[^]*?\*\//g, '$1'));
  } catch (error) {
    throw new Problem(`The definition is not JSON: ${error.message}`);
  }
}

export function toDraft(definition) {
  return {
    ...definition,
    // The form does not show the mark, and the advisor must not drop a model that a person has worked on.
    advised: undefined,
    joins: definition.joins ?? [],
    partition: { column: '', segment: 'month', ...definition.partition },
    measures: Object.entries(definition.measures ?? {}).map(([name, sql]) => ({ name, sql })),
    aggregation_groups: (definition.aggregation_groups ?? []).map((group) => ({ ...newGroup(), ...group })),
    indexes: definition.indexes ?? [],
  };
}

/** Rows that are still blank, and rules of one dimension, are left out until they say something. */
export function toText(draft) {
  const measures = draft.measures.filter(({ sql }) => sql.trim()).map(({ name, sql }) => [name || sql, sql]);
  const repeated = measures.find(([name], i) => measures.findIndex(([other]) => other === name) < i);
  if (repeated) throw new Problem(`Two measures are named ${repeated[0]}.`);
  const rules = (lists) => lists.filter((list) => list.length > 1);
  const definition = {
    ...draft,
    joins: draft.joins.filter(({ on }) => on.trim()),
    partition: draft.partition.column ? { ...draft.partition, format: draft.partition.format || undefined } : undefined,
    filter: draft.filter || undefined,
    measures: measures.length ? Object.fromEntries(measures) : undefined,
    aggregation_groups: draft.aggregation_groups
      .filter((group) => group.includes.length)
      .map((group) => ({ ...group, hierarchies: rules(group.hierarchies), joints: rules(group.joints) })),
    indexes: draft.indexes.filter((index) => !index.blank).map((index) => ({ ...index, blank: undefined })),
  };
  const saysNothing = (key, value) =>
    Array.isArray(value) && !value.length && !['measures', 'dimensions'].includes(key);
  return JSON.stringify(definition, (key, value) => (saysNothing(key, value) ? undefined : value), 2);
}

/** Groups and indexes list measures by name. With no new name, the measure leaves their lists. */
export function renameMeasure(draft, measure, name) {
  for (const holder of [...draft.aggregation_groups, ...draft.indexes].filter(({ measures }) => measures)) {
    const old = measure.name || measure.sql;
    holder.measures =
      name === null
        ? without(holder.measures, old)
        : holder.measures.map((each) => (same(each, old) ? name || measure.sql : each));
  }
  measure.name = name;
}

/** `free`, `mandatory`, or a list of rules and a place in it, as in `joints 0`. */
export function roleOf(group, dimension) {
  const has = (names) => names.some((name) => same(name, dimension));
  const kind = ['hierarchies', 'joints'].find((each) => group[each].some(has));
  return has(group.mandatory) ? 'mandatory' : kind ? `${kind} ${group[kind].findIndex(has)}` : 'free';
}

/** With no role, the dimension leaves the group. It joins a hierarchy as its finest level. */
export function setRole(group, dimension, role) {
  group.mandatory = without(group.mandatory, dimension);
  group.hierarchies = group.hierarchies.map((names) => without(names, dimension));
  group.joints = group.joints.map((names) => without(names, dimension));
  const [kind, place] = role?.split(' ') ?? [];
  if (!kind) group.includes = without(group.includes, dimension);
  if (kind === 'mandatory') group.mandatory.push(dimension);
  if (place) (group[kind][place] ??= []).push(dimension);
  group.hierarchies = group.hierarchies.filter((names) => names.length);
  group.joints = group.joints.filter((names) => names.length);
}
