// The keyboard, and a presenter's clicker.

/** @type {Record<string, string>} */
const KEYS = {
  " ": "play",
  ArrowRight: "step",
  ArrowLeft: "back",
  PageDown: "forward",
  PageUp: "backward",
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
    [clicked, entered] = [/** @type {Node} */ (target), null];
  });
  /** @type {Node | null} A field keeps the focus after Enter, but nobody is typing any more. */
  let entered = null;
  for (const type of ["input", "focusout"]) lab.root.addEventListener(type, () => (entered = null));

  /** @param {KeyboardEvent} event */
  function press(event) {
    const target = /** @type {HTMLElement} */ (event.composedPath()[0]);
    if (event.key === "Tab") clicked = null;
    if (event.key === "Enter" && target.matches("input[data-do]")) entered = target;
    const isField = target.matches("textarea, input:is([type=text], [type=number], :not([type]))");
    if (!isField && (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z") {
      return lab.find(`[data-do=${event.shiftKey ? "redo" : "undo"}]`)?.click();
    }
    const isPlain = !(event.ctrlKey || event.metaKey || event.altKey);
    if (!isPlain || lab.find("dialog[open]")) return;
    if (event.key === "Escape") return lab.command("select");
    const isPaging = event.key.startsWith("Page") && !target.matches("textarea");
    if (!KEYS[event.key] || (isField && !isPaging && target !== entered)) return;
    const wasClicked = (target.closest("label") ?? target).contains(clicked);
    const usesKey =
      event.key === " " ? "button, input:not([type=range]), select, summary" : "select, [type=range], [role=tab]";
    const isAlwaysOurs = isPaging || event.key === "?";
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
