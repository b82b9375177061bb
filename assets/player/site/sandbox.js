// The worker for a student's code. It is ended if the code takes too long, and the session lives on.

import { startPython } from "./python.js";

const PATIENCE = 6; // seconds
const TOO_LONG = `Your code was stopped after ${PATIENCE} seconds. Look for a loop that never ends.`;
const DIED = "Python stopped before your code had finished. It may have run out of memory.";

export class SandboxWorker {
  /** @type {ReturnType<typeof startPython> | undefined} */
  python;
  isLive = Promise.resolve();
  /** @type {(trial: object) => void} */
  answer = () => {};

  /** @param {string} script @param {SiteFiles} files */
  constructor(script, files) {
    this.script = script;
    this.files = files;
  }

  // Starts Python, and runs nothing of the student's.
  open() {
    if (this.python) return;
    this.isLive = new Promise((onLive) => {
      this.python = startPython("sandbox", this.script, this.files, {
        onLive,
        onUpdate: (trial) => this.answer(trial),
        onDeath: (reason) => {
          this.python = undefined;
          this.answer({ report: [["wrong", reason === TOO_LONG ? TOO_LONG : DIED]] });
        },
      });
    });
  }

  close() {
    this.python?.stop("");
  }

  /** @param {object} job @returns {Promise<object>} */
  run(job) {
    this.open();
    let timer = 0;
    this.isLive.then(() => {
      this.python?.post(job);
      timer = setTimeout(() => this.python?.stop(TOO_LONG), 1000 * PATIENCE);
    });
    return new Promise((resolve) => (this.answer = resolve)).finally(() => clearTimeout(timer));
  }
}
