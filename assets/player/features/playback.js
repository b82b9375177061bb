// The playback controls. None of them needs the server.

/** @param {import("../core/lab.js").Lab} lab */
export function playback(lab) {
  const { player, root } = lab;
  const timeline = lab.find("#timeline");
  /** @type {(action: (control: HTMLElement) => void) => (control: HTMLElement) => unknown} */
  const unlessLocked = (action) => (control) => player.outline.locked || action(control);
  /** @param {HTMLElement} control */
  const toggled = (control) => {
    control.ariaPressed = String(control.ariaPressed !== "true");
    return control.ariaPressed === "true";
  };
  /** @type {typeof lab.actions} */
  const actions = {
    reset: unlessLocked(() => {
      lab.preview = undefined;
      player.seek(0);
    }),
    back: unlessLocked(() => player.move(-1)),
    play: unlessLocked(() => lab.togglePlay()),
    step: unlessLocked(() => player.move(1)),
    end: unlessLocked(() => player.toEnd()),
    phase: unlessLocked((control) => player.setPhase(Number(control.dataset.phase))),
    presenter: (control) => {
      root.classList.toggle("presenting", toggled(control));
      lab.resize();
    },
    keys: () => lab.find("#keys").showModal(),
    details: () => lab.find(".inspector").scrollIntoView({ block: "end" }),
  };
  Object.assign(lab.actions, actions);
  timeline.addEventListener("input", () => player.seek(player.iterationAt(timeline.valueAsNumber)));
  lab.find("#speed").addEventListener("change", () => {
    const { value } = lab.find("#speed");
    Object.assign(player, { slow: value === "slow", speed: Number(value) || 0, due: 0 });
    player.refresh();
  });

  lab.on("cursor", () => {
    const { locked = false } = player.outline;
    const label = player.playing ? "Pause" : "Play";
    const play = lab.find("[data-act=play]");
    if (play.textContent !== label) play.textContent = label;
    Object.assign(timeline, { value: player.spot(), ariaValueText: `Iteration ${player.iteration}`, disabled: locked });
    const marks = { phase: String(player.place.phase), status: lab.find(".status span")?.className ?? "" };
    for (const [name, mark] of Object.entries(marks)) if (root.dataset[name] !== mark) root.dataset[name] = mark;
    root.classList.toggle("at-start", player.iteration === 0);
    for (const button of lab.findAll(".transport button, .phases button")) {
      if (button.disabled !== locked) button.disabled = locked;
    }
    for (const button of lab.findAll("[data-act=phase]")) {
      button.ariaPressed = String(Number(button.dataset.phase) === player.place.phase);
    }
    for (const line of lab.findAll("[data-cursor]")) {
      line.style.setProperty("--at", player.spot());
    }
  });
}
