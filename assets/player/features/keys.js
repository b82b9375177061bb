// The keyboard, and a presenter's clicker.

/** @type {Record<string, string>} */
const KEYS = {
  " ": "play",
  ArrowRight: "step",
  ArrowLeft: "back",
  PageDown: "step",
  PageUp: "back",
  Home: "reset",
  End: "end",
  "?": "keys",
};

/** @param {import("../core/lab.js").Lab} lab */
export function keys(lab) {
  // A control reached by keyboard keeps its own keys; one that was merely clicked does not.
  /** @type {Node | null} */
  let clicked = null;
  lab.root.addEventListener("pointerdown", ({ target }) => {
    clicked = /** @type {Node} */ (target);
  });

  /** @param {KeyboardEvent} event */
  function press(event) {
    const target = /** @type {HTMLElement} */ (event.composedPath()[0]);
    if (event.key === "Tab") clicked = null;
    const isTyping = target.matches("textarea, input:is([type=text], [type=number], :not([type]))");
    if (!isTyping && (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z") {
      return lab.find(`[data-do=${event.shiftKey ? "redo" : "undo"}]`)?.click();
    }
    const isPlain = !(event.ctrlKey || event.metaKey || event.altKey);
    if (isTyping || !isPlain || !KEYS[event.key] || lab.find("dialog[open]")) return;
    const wasClicked = (target.closest("label") ?? target).contains(clicked);
    const usesKey =
      event.key === " " ? "button, input:not([type=range]), select, summary" : "select, [type=range], [role=tab]";
    const isAlwaysOurs = ["PageDown", "PageUp", "?"].includes(event.key);
    if (!isAlwaysOurs && !wasClicked && target.matches(usesKey)) return;
    event.preventDefault();
    event.stopPropagation();
    lab.actions[KEYS[event.key]](target);
  }
  (lab.ownsPage ? document.documentElement : lab.root).addEventListener("keydown", press);

  // A notebook takes plain keys for its own shortcuts, since it cannot see our fields.
  if (!lab.ownsPage)
    lab.root.addEventListener("keydown", (event) => event.ctrlKey || event.metaKey || event.stopPropagation());

  lab.find("[role=tablist]").addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    const tab = { ArrowRight: target.nextElementSibling, ArrowLeft: target.previousElementSibling }[event.key];
    if (!(tab instanceof HTMLElement) || target.contains(clicked)) return;
    tab.focus();
    tab.click();
  });
}
