// Puts a lab, with every feature, into an element.

import { Lab } from "./core/lab.js";
import { connection } from "./features/connection.js";
import { controls } from "./features/controls.js";
import { editor } from "./features/editor.js";
import { keeping } from "./features/keeping.js";
import { keys } from "./features/keys.js";
import { lessons } from "./features/lessons.js";
import { link } from "./features/link.js";
import { playback } from "./features/playback.js";
import { pointer } from "./features/pointer.js";
import { reporting } from "./features/reporting.js";
import { resuming } from "./features/resuming.js";
import { scrolling } from "./features/scrolling.js";
import { share } from "./features/share.js";
import { touch } from "./features/touch.js";
import { tour } from "./features/tour.js";

const FEATURES = [
  playback,
  keys,
  controls,
  pointer,
  connection,
  lessons,
  scrolling,
  tour,
  editor,
  keeping,
  link,
  resuming,
  share,
  touch,
  reporting,
];

/** @param {HTMLElement} container @param {Parts} parts @param {Transport} transport */
export function mount(container, { shell, plot }, transport) {
  container.innerHTML = shell;
  const lab = new Lab(/** @type {HTMLElement} */ (container.querySelector(".lab")), transport);
  for (const feature of FEATURES) feature(lab);
  lab.start(plot);
  return lab;
}
