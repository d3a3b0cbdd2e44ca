// The page's entry: the login, the navigation, and the choice of view.
import { currentParts, href } from '../core/address.js';
import { logIn, login, logOut, resume } from '../core/api.js';
import { mayEver, refreshCatalog } from '../core/catalog.js';
import { html, mount, nothing, onSubmit, redraw } from '../core/screen.js';
import { Task } from '../core/task.js';
import { ModelPage } from '../model/model-page.js';
import { overlays, toast } from '../widgets/dialog.js';
import { icon, iconButton } from '../widgets/icons.js';
import { failure, field, waiting } from '../widgets/parts.js';
import { openAdvice } from './advice.js';
import { History } from './history.js';
import { Jobs } from './jobs.js';
import { Models } from './models.js';
import { openQuery } from './query.js';
import { Tables } from './tables.js';
import { Users } from './users.js';

const THEME = 'halite-theme';

/** `open` gives an object with `render`, and optionally `close` and `follow`, which takes a new address if it can. */
const VIEWS = [
  { path: 'query', title: 'Query', symbol: 'query', open: openQuery },
  { path: 'advice', title: 'Advice', symbol: 'advice', open: openAdvice, shown: () => login.admin },
  {
    path: 'models',
    title: 'Models',
    symbol: 'model',
    open: (parts) => (parts.length ? new ModelPage(parts) : new Models()),
  },
  { path: 'tables', title: 'Tables', symbol: 'table', open: () => new Tables() },
  { path: 'jobs', title: 'Jobs', symbol: 'job', open: () => new Jobs(), shown: () => mayEver('build') },
  { path: 'history', title: 'History', symbol: 'history', open: () => new History() },
  { path: 'users', title: 'Access', symbol: 'user', open: () => new Users() },
];

const resuming = new Task();
const loggingIn = new Task();
let entry;
let view;

function navigate() {
  if (!login.active) return;
  const [path, ...parts] = currentParts();
  const next = VIEWS.find((each) => each.path === path) ?? VIEWS[0];
  if (next !== entry || !view.follow?.(parts)) {
    view?.close?.();
    refreshCatalog();
    entry = next;
    view = next.open(parts);
    document.title = `${next.title} · Halite`;
    scrollTo(0, 0);
  }
  redraw();
}

function loginForm() {
  const submit = onSubmit(
    async ({ user, password }) => (await loggingIn.run(() => logIn(user, password))) && navigate(),
  );
  return html`<main class="login">
    <form class="card stack" @submit=${submit}>
      <div class="brand">
        <img src="page/styles/icon.svg" alt="" />
        <h1>Halite</h1>
      </div>
      ${login.user === null ? nothing : html`<p role="status">Your login has ended. Log in again to go on where you were.</p>`}
      ${field('User', html`<input name="user" autocomplete="username" autocapitalize="off" required autofocus />`)}
      ${field('Password', html`<input name="password" type="password" autocomplete="current-password" required />`)}
      ${failure(loggingIn.error && { message: loggingIn.error.message })}
      <button class="primary" ?disabled=${loggingIn.busy}>Log in</button>
      <small class="muted">The server printed the password of <code>admin</code> when it first started.</small>
    </form>
  </main>`;
}

function switchTheme() {
  const now =
    document.documentElement.dataset.theme || (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light');
  document.documentElement.dataset.theme = now === 'dark' ? 'light' : 'dark';
  localStorage.setItem(THEME, document.documentElement.dataset.theme);
}

function workspace() {
  const link = (each) =>
    html`<a href=${href(each.path)} aria-current=${each === entry ? 'page' : nothing}
      >${icon(each.symbol)} ${each.title}</a
    >`;
  return html`<div class="workspace">
    <button class="skip" @click=${() => document.querySelector('main').focus()}>Skip to the content</button>
    <aside class="sidebar">
      <div class="brand"><img src="page/styles/icon.svg" alt="" />Halite</div>
      <nav aria-label="Views">${VIEWS.filter((each) => each.shown?.() ?? true).map(link)}</nav>
      <div class="account">
        <span title=${login.user}>${login.user}</span>
        ${iconButton('theme', 'Switch between light and dark', switchTheme)}
        ${iconButton('exit', 'Log out', () => logOut().catch((error) => toast(error.message)))}
      </div>
    </aside>
    <main class="stack" tabindex="-1">${view?.render()}</main>
    ${overlays()}
  </div>`;
}

document.documentElement.dataset.theme = localStorage.getItem(THEME) ?? '';
mount(() => (login.active ? workspace() : resuming.busy ? waiting() : loginForm()));
addEventListener('hashchange', navigate);
resuming.run(resume).then(navigate);
