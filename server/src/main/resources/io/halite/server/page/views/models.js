// The list of models.
import { href } from '../core/address.js';
import { login, select } from '../core/api.js';
import { catalog, mayEver, refreshCatalog } from '../core/catalog.js';
import { bytes, count, plural } from '../core/format.js';
import { html, nothing } from '../core/screen.js';
import { Task } from '../core/task.js';
import { icon } from '../widgets/icons.js';
import { empty, figure, heading, loaded, meter } from '../widgets/parts.js';

export class Models {
  #use = new Task();

  constructor() {
    const sql =
      'SELECT model, COUNT(*) FILTER (WHERE hits > 0) AS used, SUM(hits) AS hits FROM sys.layouts GROUP BY model';
    this.#use.run((signal) => select(sql, { signal }));
  }

  render() {
    const create = html`<a class="button" href=${href('models', '', 'edit')}>${icon('plus')} New model</a>`;
    return html`${heading('Models', 'A model joins a fact table to its lookups, and says what to precompute.', mayEver('admin') ? create : nothing)}
    ${loaded(catalog, refreshCatalog, ({ models }) => (models.length ? html`<div class="model-cards">${models.map((model) => this.#card(model))}</div>` : none()))}`;
  }

  #card({ model, fact, partition_column, layouts, segments, bytes: size }) {
    const use = this.#use.value?.find((row) => row.model === model);
    return html`<a class="card padded stack" href=${href('models', model)}>
      <div class="row">
        <span class="emblem">${icon('model')}</span>
        <div>
          <h2>${model}</h2>
          <p class="muted">
            ${fact ? `On ${fact}` : nothing}${partition_column ? `, cut by ${partition_column}` : nothing}
          </p>
        </div>
      </div>
      <div class="row spread">
        ${figure('Layouts', count(layouts))} ${figure('Segments', count(segments))}
        ${figure('Size', segments === 0 ? 'Not built' : bytes(size))}
      </div>
      ${
        Number.isFinite(use?.hits)
          ? html`<div class="row muted">
              ${meter(use.used / layouts)} ${count(use.used)} in use, with ${plural(use.hits, 'read')}
            </div>`
          : nothing
      }
    </a>`;
  }
}

function none() {
  const advice = html`<a class="button primary" href=${href('advice')}>${icon('advice')} Get advice</a>`;
  return html`<div class="card">
    ${
      login.admin
        ? empty(
            'model',
            'No models yet',
            'You need not design one. Run your queries, and the advisor proposes what serves them.',
            advice,
          )
        : empty('model', 'No model is open to you', 'Your queries still use any index that can answer them.')
    }
  </div>`;
}
