// Keeps a student's progress in the browser, and takes a click on a point as an answer.

const PROGRESS_KEY = "aplab.progress";
const FOR_THE_STYLES = [
  "data-highlight",
  "data-needs",
  "data-omit",
  "data-concealed",
  "data-hides-similarities",
  "data-picture",
  "data-seconds",
];
/** @type {Record<string, string>} */
const PANEL_SECTIONS = { similarity: "#similarity", "own-preference": "#weigh" };

/** @param {import("../core/lab.js").Lab} lab */
export function lessons(lab) {
  const kept = () => lab.store.read("localStorage", PROGRESS_KEY);
  let known = kept(); // the progress as this tab last saw it
  let isRefused = false;
  lab.stored.progress = () => known;

  // Only what this tab changed is written, since another tab may be in another lesson.
  lab.on("progress", (text) => {
    const [now, before, stored] = [text, known, kept()].map(parsedProgress);
    for (const [key, bookmark] of Object.entries(now.lessons)) {
      if (JSON.stringify(bookmark) !== JSON.stringify(before.lessons[key])) stored.lessons[key] = bookmark;
    }
    known = text;
    const merged = JSON.stringify({ declined: now.declined || stored.declined, lessons: stored.lessons });
    if (lab.store.write("localStorage", PROGRESS_KEY, merged) || isRefused) return;
    isRefused = true;
    lab.command("refuse", { reason: "This browser will not keep your progress once you leave the page." });
  });

  lab.root.addEventListener(
    "pointerup",
    (event) => {
      if (
        event.button ||
        !lab.stage.element.contains(/** @type {Node} */ (event.target)) ||
        !lab.find("[data-awaits-point]")
      )
        return;
      event.stopPropagation(); // the selection belongs to the question
      const hit = lab.stage.hit(event);
      if (hit?.kind === "points") lab.command("answer_with_point", { point: hit.index });
    },
    { capture: true },
  );

  // A clicker steps the run or, in a lesson, goes through the cards as a lecturer would.
  let played = "";
  lab.actions.backward = (control) =>
    lab.find(".lesson") ? lab.find(".lesson-previous").click() : lab.actions.back(control);
  lab.actions.forward = (control) => {
    const card = lab.find(".lesson");
    if (!card) return lab.actions.step(control);
    const isPresenting = lab.root.matches(".presenting");
    const { step, highlight } = card.dataset;
    if (isPresenting && highlight.includes("playback") && played !== step && !lab.player.outline.locked) {
      played = step;
      return lab.actions.play(control);
    }
    ((isPresenting && lab.find("[data-do=show_answer]")) || lab.find(".lesson-next")).click();
  };

  // Bring what is new into view, and do not let the focus vanish with the control that had it.
  /** @type {(string | undefined)[]} */
  let [step, feedback] = [];
  lab.on("update", ({ slots }) => {
    if (slots?.offer !== undefined) lab.root.classList.toggle("offering", Boolean(slots.offer));
    if (slots?.aside === undefined) return;
    const card = lab.find(".lesson");
    lab.root.classList.toggle("in-lesson", Boolean(card));
    for (const name of FOR_THE_STYLES) {
      if (card?.hasAttribute(name)) lab.root.setAttribute(name, card.getAttribute(name));
      else lab.root.removeAttribute(name);
    }
    const said = card?.querySelector(".lesson-feedback :is(.lesson-right, .lesson-wrong)");
    const isNewCard = card?.dataset.step !== step;
    if (card && isNewCard) {
      const selector = card.dataset.highlight
        .split(" ")
        .map((/** @type {string} */ name) => PANEL_SECTIONS[name])
        .find(Boolean);
      const [panel, section] = [lab.find("#panel"), selector && lab.find(selector)];
      panel.scrollTop = section ? section.offsetTop + section.offsetHeight + 16 - panel.clientHeight : 0;
      card.scrollIntoView({ block: "nearest" });
    } else if (said && said.textContent !== feedback) {
      card.querySelector(".lesson-help").scrollIntoView({ block: "nearest" });
    }
    const hasLostFocus = lab.ownsPage && document.activeElement === document.body;
    if (card && hasLostFocus) card.querySelector(".lesson-body").focus({ preventScroll: true });
    [step, feedback] = [card?.dataset.step, said?.textContent];
  });
}

/** @param {string | null} text */
function parsedProgress(text) {
  try {
    const { declined, lessons } = JSON.parse(text ?? "");
    return { declined: Boolean(declined), lessons: { ...lessons } };
  } catch {
    return { declined: false, lessons: {} };
  }
}
