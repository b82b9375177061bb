// Stands in for the server in an offline handout, answering from what Python recorded.

import { fromBase64, unpack } from "../core/bytes.js";
import { PHASES } from "../core/player.js";
import { isSupported } from "../core/support.js";
import { mount } from "../mount.js";

const FRAMES_IN_ANSWER = 30;

/** @param {Parts} parts */
export async function playHandout(parts) {
  const element = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
  if (!isSupported(element("handout"))) return;
  const [bokeh, run] = await Promise.all(
    ["packed-bokeh", "packed-run"].map((id) => unpack(fromBase64(element(id).textContent))),
  );
  document.head.append(Object.assign(document.createElement("script"), { text: bokeh }));

  /** @type {(update: Update) => void} */
  let receive;
  mount(element("handout"), parts, {
    ownsPage: true,
    send: (message) => receive(answer(message)),
    listen(listener) {
      receive = listener;
    },
  });

  /** @param {Message} message @returns {Update} */
  function answer({ do: command, arguments: args = {}, number: answered, positions = [] }) {
    if (!command) return { frames: framesAt(positions.slice(0, FRAMES_IN_ANSWER)) };
    if (command === "arrive") {
      const { iteration, phase, at_end } = run.place;
      const page = run.tabs[run.tab];
      const shown = at_end ? page.outline.last : Math.min(iteration, page.outline.last);
      return { answered, ...page, events: [["goto", run.place]], frames: framesAt([PHASES * shown + phase]) };
    }
    if (command === "open_tab") return { answered, slots: run.tabs[args.tab].slots };
    if (command === "resize") return { answered };
    const isClearing = Object.values(args).every((value) => value === null);
    return { answered, slots: { notice: isClearing ? "" : run.refusal } };
  }

  /** @param {number[]} positions @returns {[number, Frame][]} */
  function framesAt(positions) {
    return positions.map((position) => [position, assemble(run.frames[position], [])]);
  }

  /** @param {number | object} part @param {string[]} path @returns {any} */
  function assemble(part, path) {
    if (typeof part === "number") return run.pieces[path.join("/")]?.[part];
    return Object.fromEntries(Object.entries(part).map(([key, inner]) => [key, assemble(inner, [...path, key])]));
  }
}
