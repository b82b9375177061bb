// Eases one frame into the next, while dots carry the messages along their arrows.

import { along } from "./stage.js";

const LONGEST = 1000; // ms
const NO_PULSES = { x: [], y: [], size: [], colour: [] };
/** @type {Record<string, string[]>} */
const EASED = {
  responsibility: ["width", "alpha", "head"],
  availability: ["width", "alpha", "head"],
  ballots: ["end"],
};

export class Motion {
  /** @param {import("./stage.js").Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.animation = 0;
  }

  stop() {
    if (!this.animation) return;
    cancelAnimationFrame(this.animation);
    this.animation = 0;
    this.stage.draw({ pulses: NO_PULSES });
    for (const name of Object.keys(EASED)) this.stage.handOver(name);
  }

  // The kinds of message travel one after the other, and the rings fill as the first arrive.
  /** @param {Record<string, Columns>} before @param {string[]} kinds @param {number} period */
  start(before, kinds, period) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const { stage } = this;
    const began = performance.now();
    const advance = () => {
      const t = (performance.now() - began) / Math.min(LONGEST, 0.9 * period);
      this.animation = requestAnimationFrame(advance);
      if (t >= 1) return this.stop();
      for (const [name, columns] of Object.entries(EASED)) {
        const share = Math.min(1, Math.max(0, name === "ballots" ? 2 * t - 0.6 : 2.5 * t));
        stage.handOver(name, between(before[name], stage.columns[name], columns, share));
      }
      const kind = kinds[Math.floor(t * kinds.length)];
      if (kind) stage.draw({ pulses: pulses(stage.columns[kind], stage.colourOf(kind), (t * kinds.length) % 1) });
    };
    advance();
  }
}

/** @param {Columns} arrows @param {string} colour @param {number} t */
function pulses(arrows, colour, t) {
  const visible = [...arrows.alpha.keys()].filter((index) => arrows.alpha[index] > 0.5);
  const spots = visible.map((index) => along(arrows, index, t));
  const size = visible.map((index) => 0.9 * arrows.head[index]);
  return { x: spots.map(([x]) => x), y: spots.map(([, y]) => y), size, colour: visible.map(() => colour) };
}

// Rows are matched by their points. An arrow that is new grows from half its size.
/** @param {Columns | undefined} old @param {Columns} now @param {string[]} names @param {number} t */
function between(old, now, names, t) {
  const key = (/** @type {Columns} */ { i, k }, /** @type {number} */ row) => `${i[row]} ${k?.[row]}`;
  const rows = new Map(old?.i.map((_, row) => [key(old, row), row]));
  const eased = names.map((name) => {
    const values = now[name].map((value, row) => {
      const from = old?.[name][rows.get(key(now, row)) ?? -1] ?? (now.k ? value / 2 : value);
      return from + (value - from) * t;
    });
    return [name, values];
  });
  return Object.fromEntries(eased);
}
