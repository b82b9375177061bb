// A finger that comes down on a slider may mean to scroll. The slider waits until that is clear.

const SLIDE_AFTER = 8; // pixels

/** @param {import("../core/lab.js").Lab} lab */
export function touch({ root }) {
  /** @type {{slider: HTMLInputElement, value: string, wanted?: string, x: number, y: number, scrolls?: boolean} | null} */
  let undecided = null;

  /** @param {string} type @param {(event: any) => void} listener */
  const on = (type, listener) => root.addEventListener(type, listener, { capture: true, passive: true });

  function slide() {
    if (!undecided) return;
    const { slider, wanted, scrolls } = undecided;
    if (scrolls) return;
    undecided = null;
    if (wanted === undefined) return;
    slider.value = wanted;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
  }

  on("pointerdown", ({ target, pointerType, clientX, clientY }) => {
    const isSlider = pointerType === "touch" && target.matches("[type=range]");
    undecided = isSlider ? { slider: target, value: target.value, x: clientX, y: clientY } : null;
  });

  on("input", (event) => {
    if (!undecided || event.target !== undecided.slider) return;
    event.stopPropagation();
    undecided.wanted = undecided.slider.value;
    undecided.slider.value = undecided.value;
  });

  on("pointermove", ({ clientX, clientY }) => {
    if (!undecided) return;
    const [across, down] = [Math.abs(clientX - undecided.x), Math.abs(clientY - undecided.y)];
    if (down > Math.max(across, SLIDE_AFTER)) undecided.scrolls = true;
    else if (across > SLIDE_AFTER) slide();
  });

  on("pointercancel", () => {
    if (undecided) undecided.scrolls = true;
  });
  on("pointerup", slide); // a tap
  on("keydown", () => {
    undecided = null;
  });
}
