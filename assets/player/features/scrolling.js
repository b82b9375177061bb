// Brings what matters into view, and holds still what is being touched.

/** @param {import("../core/lab.js").Lab} lab */
export function scrolling(lab) {
  const { root, player, stage } = lab;
  const aside = lab.find(".aside");
  let [wasPlaying, isCardTouched, height, step] = [false, true, 0, ""];

  lab.on("reveal", (selector) => lab.find(selector)?.scrollIntoView({ block: "nearest" }));

  // On a phone, a card that says "Press Play and watch" may fill the screen.
  lab.on("cursor", () => {
    const begins = player.playing && !wasPlaying && !root.dataset.highlight?.includes("panel");
    if (begins && stage.element.getBoundingClientRect().top > 0) lab.emit("reveal", ".scene");
    wasPlaying = player.playing;
  });

  // There, a card's feedback would also push away the point or the slider that earned it.
  root.addEventListener("pointerdown", ({ target }) => (isCardTouched = aside.contains(target)));
  new ResizeObserver(() => {
    const now = lab.find(".lesson")?.dataset.step;
    const isStacked = getComputedStyle(aside.parentElement).flexDirection === "column";
    if (isStacked && now && now === step && !isCardTouched) scrollBy(0, aside.offsetHeight - height);
    [height, step] = [aside.offsetHeight, now];
  }).observe(aside);
}
