// Cards that play by themselves. A card turns when its countdown, a CSS animation, has run out.

const REPEAT_EVERY = 1800; // ms between showings of the card's messages

/** @param {import("../core/lab.js").Lab} lab */
export function tour(lab) {
  const { root, player } = lab;
  /** @type {string | undefined} */
  let step;
  let repeating = 0;

  const play = () => player.playing || player.togglePlay();

  function sendAgain() {
    if (!player.playing && !player.held && !player.place.at_end) player.goTo(player.position, true);
  }

  lab.on("update", () => {
    const card = lab.find(".lesson");
    if (card?.dataset.step === step) return;
    step = card?.dataset.step;
    clearInterval(repeating);
    if (!card?.dataset.seconds) root.classList.remove("holding");
    if (card?.matches("[data-plays]")) play();
    else if (card?.dataset.seconds) repeating = setInterval(sendAgain, REPEAT_EVERY);
  });

  lab.on("play", play);

  root.addEventListener("animationend", ({ animationName }) => {
    if (animationName === "countdown") lab.find(".lesson-next").click();
  });
  const showHold = () => lab.find("[data-act=hold]")?.replaceChildren(root.matches(".holding") ? "Resume" : "Wait");
  lab.actions.hold = () => {
    root.classList.toggle("holding");
    showHold();
  };
  lab.on("update", showHold);
}
