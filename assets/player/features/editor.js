// The student's own step. The code goes to this browser's storage and, on Run, to the sandbox: nowhere else.

const CODE_KEY = "aplab.code";
const INDENT = "    ";

/** @param {import("../core/lab.js").Lab} lab */
export function editor(lab) {
  const { sandbox } = lab.transport;
  if (!sandbox) return;
  /** @type {HTMLTextAreaElement | null} */
  let field = null;
  let code = lab.store.read("localStorage", CODE_KEY);
  let [isRunning, isRefused] = [false, false];

  function show() {
    if (!field) return;
    const numbers = lab.find(".line-numbers");
    numbers.textContent = field.value
      .split("\n")
      .map((_, index) => index + 1)
      .join("\n");
    numbers.style.translate = `0 ${-field.scrollTop}px`;
    lab.find("[data-act=run]").textContent = isRunning ? "Running…" : "Run";
    lab.find(".report").ariaBusy = String(isRunning);
  }

  function keep() {
    code = field?.value ?? code ?? "";
    show();
    if (lab.store.write("localStorage", CODE_KEY, code) || isRefused) return;
    isRefused = true;
    lab.command("refuse", { reason: "This browser will not keep your code. Copy it before you leave the page." });
  }

  lab.actions.run = async () => {
    if (isRunning || !field) return;
    if (!field.value.trim()) {
      field.value = field.defaultValue;
      return keep();
    }
    const card = lab.find(".lesson").dataset.step;
    isRunning = true;
    show();
    const trial = await sandbox.run({ code: field.value, ...JSON.parse(lab.find("[data-problem]").dataset.problem) });
    isRunning = false;
    show();
    if (field) lab.command("take_trial", { card, trial });
  };

  lab.on("update", () => {
    if (field === lab.find("#code")) return;
    field = lab.find("#code");
    if (!field) return sandbox.close();
    sandbox.open();
    if (code?.trim()) field.value = code;
    field.addEventListener("input", keep);
    field.addEventListener("scroll", show);
    field.addEventListener("keydown", (event) => {
      if (event.key === "Escape") lab.find("[data-act=run]").focus();
      else if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) lab.find("[data-act=run]").click();
      else if (!indent(/** @type {HTMLTextAreaElement} */ (field), event)) return;
      event.preventDefault();
    });
    show();
  });

  // Another tab must not write older code over newer.
  addEventListener("storage", ({ key, newValue }) => {
    if (key !== CODE_KEY + lab.store.scope || newValue === null) return;
    code = newValue;
    if (field) field.value = code;
    show();
  });

  // Links and files hold only the correct messages, so those are what "this view" has to show.
  lab.on("share", () => lab.find(".own .show-correct")?.click());
}

// Says whether the key was one that indents.
/** @param {HTMLTextAreaElement} field @param {KeyboardEvent} event */
function indent(field, { key, shiftKey, isComposing }) {
  const { value, selectionStart: start, selectionEnd: end } = field;
  const lineStart = value.slice(0, start).lastIndexOf("\n") + 1;
  const before = value.slice(lineStart, start);
  const type = (/** @type {string} */ text) => document.execCommand("insertText", false, text); // which can be undone
  if (key === "Enter" && !isComposing) {
    requestAnimationFrame(() => (field.scrollLeft = 0)); // or the indentation stays out of sight
    return type(`\n${before.match(/^\s*/)}${/: *$/.test(before) ? INDENT : ""}`);
  }
  if (key !== "Tab") return false;
  if (start === end && !shiftKey) return type(INDENT);
  const lines = value.slice(lineStart, end);
  const moved = shiftKey ? lines.replace(/^ {1,4}/gm, "") : lines.replace(/^(?=.)/gm, INDENT);
  if (moved === lines) return false;
  field.setSelectionRange(lineStart, end);
  type(moved);
  if (start !== end) field.setSelectionRange(lineStart, lineStart + moved.length);
  return true;
}
