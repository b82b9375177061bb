// Relays input. A control names a Python command in data-do and fixed arguments in data-with;
// a field adds its value under its own name, and a form the values of all its fields.

const FIELDS = "input[data-do], select[data-do]";

/** @param {import("../core/lab.js").Lab} lab */
export function controls(lab) {
  const { root } = lab;
  /** @type {HTMLInputElement | null} The field whose value is the visitor's for now. */
  let editing = null;
  /** @type {HTMLInputElement | null} A moving slider waits for one answer before it asks the next. */
  let queued = null;

  /** @param {HTMLElement} control */
  function relay(control, args = {}) {
    const { held } = lab.player;
    lab.command(control.dataset.do ?? "", { ...JSON.parse(control.dataset.with ?? "{}"), ...args }, { held });
  }

  /** @param {HTMLInputElement} field */
  function relayField(field) {
    relay(field, { [field.name]: field.type === "checkbox" ? field.checked : field.value });
  }

  /** @param {HTMLInputElement} field */
  function relayFile(field) {
    const file = field.files?.[0];
    if (!file) return;
    const filename = file.name;
    field.value = "";
    if (file.size > Number(field.dataset.limit)) return refuse(filename, field);
    const reader = new FileReader();
    reader.onload = () => relay(field, { filename, content: String(reader.result).split(",")[1] ?? "" });
    reader.readAsDataURL(file);
  }

  /** @param {string} what @param {HTMLElement} control */
  function refuse(what, control) {
    const megabytes = Number(control.dataset.limit) / 1e6;
    lab.command("refuse", { reason: `${what.slice(0, 80)} is too large: the page takes files up to ${megabytes} MB.` });
  }

  /** @param {string} type @param {(field: HTMLInputElement) => void} listener */
  function onField(type, listener) {
    root.addEventListener(type, ({ target }) => {
      const field = /** @type {HTMLInputElement} */ (target);
      if (field.matches(FIELDS)) listener(field);
    });
  }

  root.addEventListener("click", ({ target }) => {
    /** @type {HTMLElement | null} */
    const control = /** @type {Element} */ (target).closest("[data-act], [data-do]:not(input, select, form)");
    if (control?.dataset.act) lab.actions[control.dataset.act](control);
    if (control?.dataset.do) relay(control);
  });

  onField("pointerdown", (field) => {
    lab.player.held = field.type === "range";
  });

  for (const type of ["pointerup", "pointercancel"]) {
    addEventListener(type, () => {
      if (!lab.player.held) return;
      lab.player.held = false;
      if (!queued) lab.command("release");
    });
  }

  onField("input", (field) => {
    editing = field;
    if (field.type !== "range") return;
    if (lab.isAsking) queued = field;
    else relayField(field);
  });

  onField("change", (field) => {
    editing = null;
    if (field.type === "file") relayFile(field);
    else if (field.type !== "range") relayField(field);
  });

  onField("focusout", () => {
    editing = null;
  });

  root.addEventListener("submit", (event) => {
    const form = /** @type {HTMLFormElement} */ (event.target);
    if (!form.dataset.do) return;
    event.preventDefault();
    const fields = Object.fromEntries(new FormData(form, event.submitter));
    const isTooLarge = JSON.stringify(fields).length > Number(form.dataset.limit);
    if (isTooLarge) refuse("The pasted text", form);
    else relay(form, fields);
  });

  // Once everything is answered, fields show what Python says, also after a refused value.
  lab.on("update", () => {
    if (lab.isAsking) return;
    if (queued) {
      relayField(queued);
      queued = null;
      return;
    }
    for (const field of lab.findAll(FIELDS)) {
      if (field === editing || field.type === "file") continue;
      const [property, wanted] =
        field.type === "checkbox"
          ? ["checked", field.defaultChecked]
          : ["value", field.dataset.value ?? field.defaultValue ?? field.querySelector("[selected]")?.value ?? ""];
      if (field[property] !== wanted) field[property] = wanted;
    }
  });
}
