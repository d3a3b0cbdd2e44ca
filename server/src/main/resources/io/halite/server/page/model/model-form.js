// The fields of a draft. A field's listener changes the draft, and the editor hears the event as it bubbles.
import { tables } from '../core/catalog.js';
import { html, nothing } from '../core/screen.js';
import { quoteIfNeeded } from '../core/sql.js';
import { icon, iconButton } from '../widgets/icons.js';
import { field, options } from '../widgets/parts.js';
import { newGroup, renameMeasure, roleOf, setRole } from './draft.js';
import { definitionName, members } from './star.js';

const edit = (owner, key) => (event) => (owner[key] = event.target.value);
const text = (owner, key, label, placeholder = '', style = 'mono') =>
  html`<input
    class=${style}
    aria-label=${label}
    placeholder=${placeholder}
    .value=${owner[key] ?? ''}
    @input=${edit(owner, key)}
  />`;

/** A value that is not among the choices, such as an expression, stays on offer. */
function choice(owner, key, label, choices) {
  const value = owner[key] ?? '';
  const known = choices.some((each) => [each].flat()[0] === value);
  return html`<select aria-label=${label} @change=${edit(owner, key)}>
    ${options(known ? choices : [value, ...choices], value)}
  </select>`;
}

function columnNames(draft) {
  const all = members(draft).flatMap(({ alias, columns }) => columns.map(({ name }) => ({ alias, name })));
  const byName = Map.groupBy(all, ({ name }) => name.toLowerCase());
  const written = ({ alias, name }) =>
    (byName.get(name.toLowerCase()).length > 1 ? `${quoteIfNeeded(alias)}.` : '') + quoteIfNeeded(name);
  return [...all.map(written), ...Object.keys(draft.computed_columns ?? {})];
}

export class ModelForm {
  /** @param changed to call after a change that no field reports */
  constructor(draft, changed) {
    this.draft = draft;
    this.act = (change) => () => {
      change();
      changed();
    };
  }

  #add(label, list, make) {
    return html`<button type="button" class="quiet" @click=${this.act(() => list.push(make()))}>
      ${icon('plus')} ${label}
    </button>`;
  }

  #remove(label, list, item, first = () => {}) {
    const remove = () => {
      first();
      list.splice(list.indexOf(item), 1);
    };
    return iconButton('close', label, this.act(remove));
  }

  render() {
    const { draft } = this;
    const names = tables().map((table) => [definitionName(table), table.label]);
    const factColumns = members(draft)[0].columns.map(({ name }) => quoteIfNeeded(name));
    return html`<datalist id="model-columns">${options(columnNames(draft))}</datalist>
      <div class="part row fields">
        ${field('Name', text(draft, 'name', 'Name', '', ''))}
        ${field('Fact table', choice(draft, 'fact', 'Fact table', names))}
        ${field('Cut into segments by', choice(draft.partition, 'column', 'Partition column', [['', 'nothing'], ...factColumns]))}
        ${
          draft.partition.column
            ? html`${field('Every', choice(draft.partition, 'segment', 'Segment', ['day', 'month', 'year']))}
              ${field('Date format', text(draft.partition, 'format', 'Date format', 'If not a date', 'mono narrow'))}`
            : nothing
        }
      </div>
      <div class="part">
        <header>
          <h3>Joins</h3>
          ${this.#add('Join', draft.joins, () => ({ table: names[0]?.[0] ?? '', type: 'inner', on: '' }))}
        </header>
        ${draft.joins.map((join) => this.#join(join, names))}
      </div>
      <div class="part">
        <header>
          <h3>Measures <small>COUNT(*) is always stored</small></h3>
          ${this.#add('Measure', draft.measures, () => ({ name: '', sql: '' }))}
        </header>
        ${draft.measures.map((measure) => this.#measure(measure))}
      </div>
      <div class="part">
        <header>
          <h3>
            Groups <small>Each gives a layout for every combination of its dimensions that its rules allow</small>
          </h3>
          ${this.#add('Group', draft.aggregation_groups, newGroup)}
        </header>
        ${draft.aggregation_groups.map((group, i) => this.#group(group, i + 1))}
      </div>
      <div class="part">
        <header>
          <h3>Single indexes</h3>
          ${this.#add('Index', draft.indexes, () => ({ dimensions: [], blank: true }))}
        </header>
        ${draft.indexes.map((index, i) => this.#index(index, i + 1))}
      </div>`;
  }

  #join(join, names) {
    join.type ??= 'inner';
    return html`<div class="line-item">
      ${choice(join, 'table', 'Lookup table', names)} ${choice(join, 'type', 'Kind of join', ['inner', 'left'])}
      ${text(join, 'on', 'Join condition', 'fact.shop_id = shop.id')}
      ${this.#remove(`Remove the join to ${join.table}`, this.draft.joins, join)}
    </div>`;
  }

  #measure(measure) {
    return html`<div class="line-item">
      <input
        aria-label="Name of the measure"
        placeholder="Name"
        .value=${measure.name}
        @input=${(event) => renameMeasure(this.draft, measure, event.target.value)}
      />
      ${text(measure, 'sql', 'Aggregate', 'SUM(amount)')}
      ${this.#remove(`Remove the measure ${measure.name}`, this.draft.measures, measure, () => renameMeasure(this.draft, measure, null))}
    </div>`;
  }

  /** Takes a column or any expression, on Enter or when one is picked from the list. */
  #adder(label, add) {
    const take = ({ target }) => {
      const written = target.value.trim();
      target.value = '';
      if (written) this.act(() => add(written))();
    };
    return html`<input
      class="adder"
      list="model-columns"
      aria-label=${label}
      placeholder="Add a dimension"
      @change=${take}
    />`;
  }

  #group(group, number) {
    const places = (kind, noun) =>
      [...group[kind], null].map((names, i) => [`${kind} ${i}`, names ? `${noun} ${i + 1}` : `new ${noun}`]);
    const roles = [
      ['free', 'optional'],
      ['mandatory', 'always'],
      ...places('hierarchies', 'hierarchy'),
      ...places('joints', 'joint'),
    ];
    const dimension = (name) => {
      const role = roleOf(group, name);
      return html`<span class="chip dimension ${role.split(' ')[0]}">
        ${name}
        <select aria-label="Rule for ${name}" @change=${(event) => setRole(group, name, event.target.value)}>
          ${options(roles, role)}
        </select>
        ${iconButton(
          'close',
          `Remove ${name} from group ${number}`,
          this.act(() => setRole(group, name, null)),
        )}
      </span>`;
    };
    const cap = (event) => (group.dim_cap = event.target.value === '' ? undefined : Number(event.target.value));
    const rules = [
      ...group.hierarchies.map((names) => names.join(' › ')),
      ...group.joints.map((names) => names.join(' + ')),
    ];
    return html`<div class="group" role="group" aria-label="Group ${number}">
      <div class="chips">
        ${group.includes.map(dimension)}
        ${this.#adder(`Add a dimension to group ${number}`, (name) => group.includes.includes(name) || group.includes.push(name))}
      </div>
      <div class="row">
        <small class="muted spacer">${rules.join('; ')}</small>
        <label class="check"
          >At most <input type="number" min="1" placeholder="any" .value=${group.dim_cap ?? ''} @input=${cap} /> at
          once</label
        >
        ${this.#remove(`Remove group ${number}`, this.draft.aggregation_groups, group)}
      </div>
    </div>`;
  }

  #index(index, number) {
    const names = index.columns ?? index.dimensions ?? [];
    // The advisor may drop its own index, but not one that a person has changed.
    const adopt = () => delete index.advised;
    const add = (name) => {
      adopt();
      index.blank = false;
      if (!names.includes(name)) names.push(name);
    };
    return html`<div class="group row" role="group" aria-label="Index ${number}">
      <div class="chips spacer">
        ${index.columns ? html`<span class="badge">every row</span>` : nothing}
        ${names.map((name) => html`<span class="chip">${name} ${this.#remove(`Remove ${name} from index ${number}`, names, name, adopt)}</span>`)}
        ${this.#adder(`Add a dimension to index ${number}`, add)}
      </div>
      ${this.#remove(`Remove index ${number}`, this.draft.indexes, index)}
    </div>`;
  }
}
