import { Problem } from './api.js';
import { update } from './screen.js';

/** Work that the page waits for. A new run cancels the one before, whose outcome is then ignored. */
export class Task {
  value;
  error = null;
  busy = false;
  #controller;

  /** Resolves to whether the work ended well. It never rejects. */
  async run(work) {
    this.cancel();
    const { signal } = (this.#controller = new AbortController());
    update(this, { busy: true });
    try {
      const value = await work(signal);
      if (!signal.aborted) update(this, { value, error: null, busy: false });
      return !signal.aborted;
    } catch (error) {
      if (signal.aborted) return false;
      if (!(error instanceof Problem)) reportError(error);
      update(this, { error, busy: false });
      return false;
    }
  }

  cancel() {
    this.#controller?.abort();
    update(this, { busy: false });
  }

  clear() {
    this.cancel();
    update(this, { value: undefined, error: null });
  }
}

export function pause(milliseconds) {
  return new Promise((resume) => setTimeout(resume, milliseconds));
}
