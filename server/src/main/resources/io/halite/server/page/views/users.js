// Users, groups, grants and row filters. Anyone but an admin sees their own.
import { login, select } from '../core/api.js';
import { mayEver } from '../core/catalog.js';
import { html, nothing } from '../core/screen.js';
import { Task } from '../core/task.js';
import { icon, iconButton } from '../widgets/icons.js';
import { badge, heading, loaded, sqlText } from '../widgets/parts.js';
import { column, Table } from '../widgets/table.js';
import { AccessForms, targetLabel } from './access-forms.js';

const add = (label, action) => html`<button @click=${action}>${icon('plus')} ${label}</button>`;
const quiet = (label, action) => html`<button class="quiet" @click=${action}>${label}</button>`;
const strong = (text) => html`<strong>${text}</strong>`;

export class Users {
  #access = new Task();
  #tables = {
    users: new Table('Users', 20),
    groups: new Table('Groups', 20),
    grants: new Table('Grants', 20),
    filters: new Table('Row filters', 20),
  };

  constructor() {
    this.#load();
  }

  #load() {
    this.#access.run(async (signal) => {
      const read = (table) => select(`SELECT * FROM sys.${table} ORDER BY 1, 2`, { signal });
      const [users, members, grants, filters] = await Promise.all(
        ['users', 'user_groups', 'grants', 'row_filters'].map(read),
      );
      const groups = Array.from(
        Map.groupBy(members, (row) => row.group_name),
        ([name, rows]) => ({
          name,
          members: rows.map((row) => row.user_name).filter((user) => user !== null),
        }),
      );
      return { users, groups, grants, filters };
    });
  }

  render() {
    const subtitle = login.admin
      ? 'A user can do nothing until it is granted. Changes hold from the next statement.'
      : 'Your account, and what you have been granted.';
    return html`${heading('Access', subtitle)}
    ${loaded(
      this.#access,
      () => this.#load(),
      (access) => {
        const forms = new AccessForms(access, () => this.#load());
        return html`<div class="columns">${this.#users(access, forms)} ${this.#groups(access, forms)}</div>
          ${this.#grants(access, forms)} ${mayEver('admin') ? this.#filters(access, forms) : nothing}`;
      },
    )}`;
  }

  #section(key, action, columns, rows, whenEmpty) {
    const table = this.#tables[key];
    return html`<section class="card" aria-label=${table.label}>
      <header>
        <h2>${table.label}</h2>
        ${action}
      </header>
      ${rows.length ? table.render(columns, rows) : html`<p class="padded muted">${whenEmpty}</p>`}
    </section>`;
  }

  #users({ users }, forms) {
    const actions = ({ user_name: name }) =>
      html`${quiet('Set password', () => forms.setPassword(name))}
      ${login.admin && name !== login.user ? quiet('Drop', () => forms.drop('USER', name)) : nothing}`;
    const columns = [
      column('Name', 'user_name', strong),
      { title: 'Login', style: 'fill muted', cell: (user) => (user.has_password ? 'By password' : 'Cannot log in') },
      { style: 'actions', cell: actions },
    ];
    return this.#section(
      'users',
      login.admin ? add('New user', () => forms.createUser()) : nothing,
      columns,
      users,
      '',
    );
  }

  #groups({ groups }, forms) {
    const member = (group, user) =>
      html`<span class="chip"
        >${user}
        ${login.admin ? iconButton('close', `Remove ${user} from ${group}`, () => forms.removeMember(group, user)) : nothing}</span
      >`;
    const actions = ({ name }) =>
      html`${quiet('Add member', () => forms.addMember(name))} ${quiet('Drop', () => forms.drop('GROUP', name))}`;
    const columns = [
      column('Name', 'name', strong),
      {
        title: 'Members',
        style: 'fill',
        cell: ({ name, members }) => html`<span class="chips">${members.map((user) => member(name, user))}</span>`,
      },
      ...(login.admin ? [{ style: 'actions', cell: actions }] : []),
    ];
    const action = login.admin ? add('New group', () => forms.createGroup()) : nothing;
    return this.#section('groups', action, columns, groups, 'Only the group public, which holds every user.');
  }

  #grants({ grants }, forms) {
    const columns = [
      column('Who', 'grantee', strong),
      column('May', 'privilege', badge),
      { title: 'On', style: 'fill', value: targetLabel },
      ...(mayEver('admin') ? [{ style: 'actions', cell: (grant) => quiet('Revoke', () => forms.revoke(grant)) }] : []),
    ];
    const action = mayEver('admin') ? add('New grant', () => forms.grant()) : nothing;
    return this.#section(
      'grants',
      action,
      columns,
      grants,
      'Nothing yet. Ask an admin to grant you QUERY on a table or a schema.',
    );
  }

  #filters({ filters }, forms) {
    const columns = [
      column('Name', 'filter_name', strong),
      column('Table', 'table_name'),
      column('For', 'grantees'),
      column('Rows', 'definition', sqlText, 'fill'),
      { style: 'actions', cell: (filter) => quiet('Drop', () => forms.dropFilter(filter)) },
    ];
    return this.#section(
      'filters',
      add('New row filter', () => forms.createFilter()),
      columns,
      filters,
      'None, so a grant on a table opens all its rows.',
    );
  }
}
