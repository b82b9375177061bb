// Pointing at the plot and the matrices: tips on hover, selections on click, moving on drag.

import { ARROWS_OF_PHASE } from "../core/lab.js";

const DRAG_AFTER = 4; // pixels
const HOLD_FOR = 200; // ms; a finger that rests on a point this long does not mean to scroll
const ENDLESS = 1e308;

/** @param {import("../core/lab.js").Lab} lab */
export function pointer(lab) {
  const { root, stage, player } = lab;
  const canvas = stage.element;
  const tip = lab.find(".tip");
  /** @type {(Spot & {target: HTMLElement}) | null} */
  let hovering = null;
  /** @type {(Spot & {hit: Hit | null, isDrag?: boolean, to?: {x: number, y: number}, isSent?: boolean, isHeld?: boolean}) | null} */
  let press = null;

  /** @param {Spot & {target: any}} spot */
  function cellAt({ target, clientX, clientY }) {
    const grid = target.closest("[data-matrix]");
    const cells = lab.frame?.cells;
    const values = cells?.values[grid?.dataset.matrix];
    if (!cells || !values) return null;
    const box = grid.getBoundingClientRect();
    const count = cells.points.length;
    const index = (/** @type {number} */ fraction) => Math.max(0, Math.min(count - 1, Math.floor(fraction * count)));
    const [row, column] = [index((clientY - box.top) / box.height), index((clientX - box.left) / box.width)];
    const value = values[row][column];
    const text = String(Math.abs(value) === ENDLESS ? value * Infinity : value);
    return {
      matrix: grid.dataset.matrix,
      phase: grid.dataset.phase,
      point: cells.points[row],
      candidate: cells.points[column],
      tip: `${grid.dataset.symbol}(${cells.names[row]},${cells.names[column]}) = ${text.replace(/^-/, "−").replace("Infinity", "∞")}\n${cells.notes[grid.dataset.matrix]}`.trim(),
    };
  }

  function showTip() {
    if (!hovering?.target.isConnected) hovering = null;
    const hit = hovering && canvas.contains(hovering.target) && !press && stage.hit(hovering);
    const titled = /** @type {HTMLElement | null | undefined} */ (hovering?.target.closest("[data-tip]"));
    const text = hit ? hit.columns.tip[hit.index] : hovering && (cellAt(hovering)?.tip ?? titled?.dataset.tip);
    canvas.classList.toggle("over", Boolean(hit));
    const named = hovering?.target.closest("[data-point]")?.getAttribute("data-point");
    light(hit && hit.kind === "points" ? hit.index : named ? Number(named) : undefined);
    tip.hidden = !text;
    if (!text || !hovering) return;
    tip.textContent = text;
    const box = root.getBoundingClientRect();
    const left = Math.min(hovering.clientX - box.left + 14, box.width - tip.offsetWidth - 8);
    const above = hovering.clientY - box.top - tip.offsetHeight - 10;
    tip.style.translate = `${left}px ${above > 0 ? above : hovering.clientY - box.top + 26}px`;
  }

  /** @param {{phase?: number | string, point: number, candidate: number}} message */
  function selectMessage({ phase, point, candidate }) {
    if (phase !== undefined && !player.outline.locked) player.setPhase(Number(phase));
    lab.command("select", { point, candidate });
  }

  /** @param {Hit | null} hit @param {PointerEvent} event */
  function click(hit, event) {
    const { tool } = player.outline;
    const point = hit?.kind === "points" ? hit.index : null;
    // Erasing renumbers the points, so a picture that is out of date would name the wrong one.
    if (tool === "erase" && root.matches(".asking, .waiting")) return;
    if (tool === "draw" && point === null) lab.command("add_point", stage.locate(event));
    else if (tool === "erase" && point !== null) lab.command("delete_point", { point });
    else if (point !== null && event.shiftKey) lab.command("select", { candidate: point });
    else if (point !== null || !hit) lab.command("touch", { point });
    else {
      const { i, k } = hit.columns;
      selectMessage({ phase: ARROWS_OF_PHASE.indexOf(hit.kind), point: i[hit.index], candidate: k[hit.index] });
    }
  }

  // The clusters follow as fast as Python answers: the latest place waits for the last one's answer.
  /** @param {{x: number, y: number}} to */
  function drag(to, held = true) {
    if (!press?.hit) return;
    Object.assign(press, { to, isSent: !held || !lab.isAsking });
    player.held = held;
    if (press.isSent) lab.command("move_point", { point: press.hit.index, ...to }, { held });
  }
  lab.on("update", () => press?.to && !press.isSent && drag(press.to));

  // A point, its bar and its terms light up together.
  /** @param {number | undefined} point */
  function light(point) {
    for (const part of lab.findAll("[data-point]")) part.classList.toggle("lit", Number(part.dataset.point) === point);
    const { points, lit } = stage.columns;
    const rows = point !== undefined && point < points?.x.length ? [point] : [];
    const column = (/** @type {string} */ name) => rows.map((row) => points[name][row]);
    if (rows.length || lit)
      stage.draw({ lit: { x: column("x"), y: column("y"), size: column("size").map((s) => s + 26) } });
  }

  root.addEventListener("pointermove", (event) => {
    const { clientX, clientY, pointerType } = event;
    const target = /** @type {HTMLElement} */ (event.target);
    hovering = { target: target.closest("[data-matrix]") ?? target, clientX, clientY, pointerType };
    if (press?.hit?.kind === "points" && player.outline.movable && player.outline.tool !== "erase") {
      const [across, down] = [Math.abs(clientX - press.clientX), Math.abs(clientY - press.clientY)];
      press.isHeld ||= !scrollY && clientY > press.clientY + 2; // there is nothing above to scroll to
      const mayScroll = pointerType === "touch" && !press.isHeld && getComputedStyle(canvas).touchAction !== "none";
      press.isDrag ||= mayScroll ? across > Math.max(down, 2 * DRAG_AFTER) : Math.hypot(across, down) > DRAG_AFTER;
      if (press.isDrag) drag(stage.locate(event));
    }
    showTip();
  });
  for (const type of ["pointerleave", "keydown"]) {
    root.addEventListener(type, () => {
      hovering = null;
      showTip();
    });
  }
  lab.on("cursor", () => hovering && showTip());

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    press = { hit: stage.hit(event), clientX: event.clientX, clientY: event.clientY };
    canvas.setPointerCapture(event.pointerId);
    const pressed = press;
    setTimeout(() => (pressed.isHeld = pressed.hit?.kind === "points" && player.outline.movable), HOLD_FOR);
  });
  canvas.addEventListener("touchmove", (event) => press?.isHeld && event.cancelable && event.preventDefault());
  canvas.addEventListener("pointerup", (event) => {
    if (press?.isDrag) drag(stage.locate(event), false);
    else if (press) click(press.hit, event);
    press = null;
  });
  canvas.addEventListener("lostpointercapture", () => {
    if (press?.to) drag(press.to, false);
    press = hovering = null;
    showTip();
  });
  root.addEventListener("click", (event) => {
    const cell = cellAt(event);
    if (!cell) return;
    selectMessage(cell);
    // A finger cannot hover, so the tip stays until the next touch.
    hovering = { target: lab.find(`[data-matrix="${cell.matrix}"]`), clientX: event.clientX, clientY: event.clientY };
    tip.classList.add("tapped");
    showTip();
  });
  root.addEventListener("pointerdown", () => tip.classList.remove("tapped"));
}
