// The playback controls. None of them needs the server.

import { download } from "../core/bytes.js";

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
    reset: unlessLocked(() => player.seek(0)),
    back: unlessLocked(() => player.move(-1)),
    play: unlessLocked(() => player.togglePlay()),
    step: unlessLocked(() => player.move(1)),
    end: unlessLocked(() => player.toEnd()),
    phase: unlessLocked((control) => player.setPhase(Number(control.dataset.phase))),
    slow: (control) => {
      player.slow = toggled(control);
      player.refresh();
    },
    presenter: (control) => {
      root.classList.toggle("presenting", toggled(control));
      lab.resize();
    },
    keys: () => lab.find("#keys").showModal(),
    details: () => lab.find(".inspector").scrollIntoView({ block: "end" }),
    picture: () => lab.stage.picture()?.then((blob) => download("affinity-propagation.png", blob)),
  };
  Object.assign(lab.actions, actions);
  timeline.addEventListener("input", () => player.seek(timeline.valueAsNumber));
  lab.find("#speed").addEventListener("change", () => {
    player.speed = Number(lab.find("#speed").value);
    player.due = 0;
  });

  lab.on("cursor", () => {
    const { last, locked } = player.outline;
    const label = player.playing ? "Pause" : "Play";
    const play = lab.find("[data-act=play]");
    if (play.textContent !== label) play.textContent = label;
    Object.assign(timeline, { max: last, value: player.iteration, disabled: locked });
    root.dataset.phase = String(player.place.phase);
    for (const button of lab.findAll(".transport button, .phases button")) {
      if (button.disabled !== locked) button.disabled = locked;
    }
    for (const button of lab.findAll("[data-act=phase]")) {
      button.ariaPressed = String(Number(button.dataset.phase) === player.place.phase);
    }
    for (const line of lab.findAll("[data-cursor]")) {
      line.style.setProperty("--at", player.iteration / (last || 1));
    }
  });
}
