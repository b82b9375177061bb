// Talks to Python through a Panel component, on a server or in a notebook.

import { fromBase64, unpack } from "../core/bytes.js";
import { isSupported } from "../core/support.js";
import { mount } from "../mount.js";

const PIECES = /.{1,100000}/gsu; // the length is PIECE in inbox.py
const REPEAT_ARRIVAL = { first: 1500, last: 30_000 }; // ms

/** @param {{model: any, el: HTMLElement}} view @param {Parts} parts */
export function render({ model, el }, parts) {
  if (!isSupported(el)) return;
  let repeat = 0;

  /** @param {Message} message */
  function send(message, wait = REPEAT_ARRIVAL.first) {
    const pieces = JSON.stringify(message).match(PIECES) ?? [];
    for (const [index, piece] of pieces.entries()) {
      const part = { piece, index, pieces: pieces.length, number: message.number };
      model.send_msg(pieces.length > 1 ? JSON.stringify(part) : piece);
    }
    // A reloaded notebook draws its cells before it has reached the kernel, so the first command
    // may be lost. It is repeated, ever more slowly, until the whole page has come.
    if (message.do === "arrive" && !model.owns_page && wait <= REPEAT_ARRIVAL.last) {
      repeat = setTimeout(() => send(message, 2 * wait), wait);
    }
  }

  /** @type {Transport["listen"]} */
  function listen(receive) {
    model.on("msg:custom", (/** @type {string | ArrayBuffer} */ data) =>
      receive(unpack(typeof data === "string" ? fromBase64(data) : data)),
    );
    let seen = 0;
    model.on("latest", () => {
      const [number, text] = model.latest.split(" ");
      if (Number(number) > seen) receive(unpack(fromBase64(text)));
      seen = Math.max(seen, Number(number));
    });
    model.document?.on_event("connection_lost", () => receive({ events: [["lost", null]] }));
  }

  const lab = mount(el, parts, { send, listen, ownsPage: model.owns_page });
  lab.on("update", ({ slots }) => slots?.tabs && slots?.legend && clearTimeout(repeat));
}
