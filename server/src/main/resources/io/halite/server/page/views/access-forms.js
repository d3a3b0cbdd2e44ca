// The dialogs that change users, groups, grants and row filters, and the statements that they run.
import { logIn, login, run } from '../core/api.js';
import { models, tables } from '../core/catalog.js';
import { bind, html, nothing, redraw } from '../core/screen.js';
import { literal, quote } from '../core/sql.js';
import { ask, confirmStatement, toast } from '../widgets/dialog.js';
import { field, options } from '../widgets/parts.js';

const nameField = () => field('Name', html`<input name="name" required autocomplete="off" />`);
const passwordField = () =>
  field('Password', html`<input name="password" type="password" required autocomplete="new-password" />`);
const tableSql = ({ schema, name }) => `${quote(schema)}.${quote(name)}`;

function targetSql({ target_kind: kind, schema_name, target_name }) {
  const name = [schema_name, target_name]
    .filter((part) => part !== null)
    .map(quote)
    .join('.');
  return `${kind.toUpperCase()} ${name}`.trim();
}

export function targetLabel({ target_kind: kind, schema_name, target_name, column_name }) {
  const name = [target_name && schema_name === 'main' ? null : schema_name, target_name].filter(Boolean).join('.');
  return kind === 'database'
    ? 'the whole database'
    : `${column_name ? `column ${column_name} of ` : ''}${kind} ${name}`;
}

export class AccessForms {
  constructor(access, reload) {
    this.access = access;
    this.reload = reload;
  }

  #form(title, confirm, body, statementOf) {
    const action = async (values) => {
      await run(statementOf(values));
      this.reload();
    };
    ask({ title, confirm, body, action });
  }

  #confirm(title, text, confirm, statement) {
    confirmStatement({ title, text, confirm, statement, danger: true, done: this.reload });
  }

  /** Only an admin of the database knows everyone's name, so others type it. */
  #granteeField() {
    const { users, groups } = this.access;
    const known = [...groups.map((group) => group.name), ...users.map((user) => user.user_name), 'public'];
    return field(
      'User or group',
      html`<input name="grantee" list="grantees" required autocomplete="off" /><datalist id="grantees">
          ${options(known)}
        </datalist>`,
    );
  }

  createUser() {
    const statement = ({ name, password }) => `CREATE USER ${quote(name)} PASSWORD ${literal(password)}`;
    this.#form('New user', 'Create', () => html`${nameField()} ${passwordField()}`, statement);
  }

  setPassword(user) {
    const action = async ({ password }) => {
      await run(`ALTER USER ${quote(user)} PASSWORD ${literal(password)}`);
      // A new password ends the user's logins, this one too.
      if (user === login.user) await logIn(user, password);
      toast('The password is changed.');
      this.reload();
    };
    ask({ title: `A new password for ${user}`, confirm: 'Change', body: passwordField, action });
  }

  drop(kind, name) {
    this.#confirm(`Drop ${name}?`, 'Its grants are removed too.', 'Drop', `DROP ${kind} ${quote(name)}`);
  }

  createGroup() {
    this.#form('New group', 'Create', nameField, ({ name }) => `CREATE GROUP ${quote(name)}`);
  }

  addMember(group) {
    const body = () =>
      field(
        'User',
        html`<select name="user">
          ${options(this.access.users.map((user) => user.user_name))}
        </select>`,
      );
    this.#form(`Add to ${group}`, 'Add', body, ({ user }) => `ALTER GROUP ${quote(group)} ADD USER ${quote(user)}`);
  }

  removeMember(group, user) {
    this.#confirm(
      `Remove ${user} from ${group}?`,
      'They lose what the group was granted.',
      'Remove',
      `ALTER GROUP ${quote(group)} DROP USER ${quote(user)}`,
    );
  }

  grant() {
    const schemas = new Set(['main', ...tables().map((table) => table.schema)]);
    const targets = [
      ...tables().map((table) => [tableSql(table), `table ${table.label}`]),
      ...[...schemas].map((schema) => [`SCHEMA ${quote(schema)}`, `schema ${schema}`]),
      ...models().map(({ model }) => [`MODEL ${quote(model)}`, `model ${model}`]),
      ['DATABASE', 'the whole database'],
    ];
    const rights = [
      ['QUERY', 'Query'],
      ['BUILD', 'Build indexes'],
      ['ADMIN', 'Administer'],
    ];
    const choice = { right: 'QUERY', target: targets[0][0] };
    const ticked = new Set();
    const columns = () =>
      (choice.right === 'QUERY' && tables().find((table) => tableSql(table) === choice.target)?.columns) || [];
    const tick = (name) => () => {
      if (!ticked.delete(name)) ticked.add(name);
      redraw();
    };
    const body = () =>
      html`${this.#granteeField()}
      ${field(
        'May',
        html`<select @change=${bind(choice, 'right')}>
          ${options(rights, choice.right)}
        </select>`,
      )}
      ${field(
        'On',
        html`<select @change=${bind(choice, 'target')}>
          ${options(targets, choice.target)}
        </select>`,
      )}
      ${
        columns().length
          ? html`<fieldset>
              <legend>Only these columns, or all if none is ticked</legend>
              ${columns().map(({ name }) => html`<label class="check"><input type="checkbox" .checked=${ticked.has(name)} @change=${tick(name)} /> ${name}</label>`)}
            </fieldset>`
          : nothing
      }`;
    this.#form('New grant', 'Grant', body, ({ grantee }) => {
      const only = columns()
        .filter(({ name }) => ticked.has(name))
        .map(({ name }) => quote(name));
      return `GRANT ${choice.right}${only.length ? ` (${only.join(', ')})` : ''} ON ${choice.target} TO ${quote(grantee)}`;
    });
  }

  revoke(grant) {
    const right = grant.privilege.toUpperCase() + (grant.column_name === null ? '' : ` (${quote(grant.column_name)})`);
    const statement = `REVOKE ${right} ON ${targetSql(grant)} FROM ${quote(grant.grantee)}`;
    this.#confirm(
      'Revoke this grant?',
      'The right may still come from a group or from a wider grant.',
      'Revoke',
      statement,
    );
  }

  createFilter() {
    const choices = tables()
      .filter((table) => table.format)
      .map((table) => [tableSql(table), table.label]);
    const body = () =>
      html`<p class="muted">Once a table has a filter, a user whom none names sees no rows.</p>
        ${nameField()}
        ${field(
          'Table',
          html`<select name="table" required>
            ${options(choices)}
          </select>`,
        )}
        ${this.#granteeField()}
        ${field('Condition, in SQL', html`<input name="condition" class="mono" placeholder="region = 'EUROPE'" required autocomplete="off" />`)}`;
    const statement = ({ name, table, grantee, condition }) =>
      `CREATE ROW FILTER ${quote(name)} ON ${table} TO ${quote(grantee)} USING (${condition})`;
    this.#form('New row filter', 'Create', body, statement);
  }

  dropFilter({ filter_name, schema_name, table_name }) {
    const statement = `DROP ROW FILTER ${quote(filter_name)} ON ${tableSql({ schema: schema_name, name: table_name })}`;
    this.#confirm(
      `Drop ${filter_name}?`,
      'If it is the table’s last filter, everyone who may query the table sees all its rows.',
      'Drop',
      statement,
    );
  }
}
