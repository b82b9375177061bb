// A cursor, a clock and a cache of frames. It holds no mathematics.

export const PHASES = 3;
const DECISION = 2;
const [SLOW_PERIOD, UNTOLD_PERIOD, TIME_TO_TRAVEL] = [1200, 200, 350]; // ms
const IDLE_BEFORE_PREFETCH = 150; // ms; a slider that is still moving would waste the frames

export class Player {
  /** @param {(message: Message) => void} request @param {(frame: Frame | undefined, travels: boolean) => void} show */
  constructor(request, show) {
    this.request = request;
    this.show = show;
    this.place = { iteration: 0, phase: DECISION, at_end: false };
    /** @type {Outline} */
    this.outline = { generation: 0, jumps: 0, last: 0, computing: true, ahead: 0, stage: [], tool: "" };
    /** @type {Map<number, Frame>} */
    this.frames = new Map();
    /** @type {number | null} The next position that Python is to send. */
    this.asked = null;
    this.playing = false;
    this.held = false; // a slider is being dragged, and the clock waits for it
    this.awaitsAnswer = false; // the frames in hand may be about to be replaced
    this.slow = false;
    this.speed = 0; // iterations a second; without one, the pace is the story's
    this.travels = false;
    this.due = this.clock = this.prefetch = this.renewedAt = 0;
  }

  // The place is kept as asked for, so a detour through a shorter run does not lose it.
  get iteration() {
    const { last } = this.outline;
    return this.place.at_end ? last : Math.min(this.place.iteration, last);
  }

  get position() {
    return PHASES * this.iteration + this.place.phase;
  }

  get isWaiting() {
    const { last, computing } = this.outline;
    return computing && (this.place.at_end || this.place.iteration > last);
  }

  get period() {
    if (this.slow) return SLOW_PERIOD;
    return this.speed ? 1000 / this.speed : (this.outline.dwell?.[this.iteration] ?? UNTOLD_PERIOD);
  }

  // Where an iteration lies on the timeline, from 0 to 1.
  spot(iteration = this.iteration) {
    return this.outline.spots?.[iteration] ?? iteration / (this.outline.last || 1);
  }

  /** @param {number} spot */
  iterationAt(spot) {
    let nearest = 0;
    while (nearest < this.outline.last && this.spot(nearest) + this.spot(nearest + 1) < 2 * spot) nearest++;
    return nearest;
  }

  /** @param {Update} update */
  receive({ outline, frames, coming }) {
    if (outline) {
      const isRenewed = outline.generation !== this.outline.generation;
      this.outline = outline;
      if (isRenewed) {
        this.frames.clear();
        // The frame under the cursor comes unasked, unless Python is waiting at a place since left.
        this.asked = outline.computing ? null : this.position;
        this.renewedAt = performance.now();
      }
      if (outline.locked) this.playing = false;
    }
    if (frames) {
      this.asked = coming ?? null;
      for (const [position, frame] of frames) this.frames.set(position, frame);
      this.forgetFarFrames();
    }
    this.refresh();
  }

  // The position one move away, or null at either end of the run.
  /** @param {number} position @param {number} direction */
  neighbour(position, direction) {
    const iteration = Math.floor(position / PHASES);
    let next = position + direction * (this.slow ? 1 : PHASES);
    if (this.slow && iteration === 0) next = direction > 0 ? PHASES : -1;
    return next < 0 || next >= PHASES * (this.outline.last + 1) ? null : next;
  }

  /** @param {number} position */
  goTo(position, travels = false) {
    const iteration = Math.floor(position / PHASES);
    const { last, computing } = this.outline;
    this.place = { iteration, phase: position % PHASES, at_end: !computing && iteration >= last };
    this.travels = travels && this.period >= TIME_TO_TRAVEL;
    this.refresh();
  }

  /** @param {number} direction */
  move(direction) {
    this.playing = false;
    this.goTo(this.neighbour(this.position, direction) ?? this.position, direction > 0);
  }

  /** @param {number} iteration */
  seek(iteration) {
    this.playing = false;
    this.goTo(PHASES * iteration + this.place.phase);
  }

  toEnd() {
    this.put({ ...this.place, at_end: true, phase: this.slow ? DECISION : this.place.phase });
  }

  /** @param {number} phase */
  setPhase(phase) {
    this.place = { ...this.place, phase };
    this.travels = this.period >= TIME_TO_TRAVEL;
    this.refresh();
  }

  /** @param {Place} place */
  put(place) {
    this.playing = false;
    this.place = place;
    this.refresh();
  }

  togglePlay() {
    const isOver = !this.outline.computing && this.neighbour(this.position, 1) === null;
    if (!this.playing && isOver) this.goTo(this.place.phase);
    this.playing = !this.playing;
    this.due = 0;
    cancelAnimationFrame(this.clock);
    this.clock = requestAnimationFrame((now) => this.tick(now));
    this.refresh();
  }

  /** @param {number} now */
  tick(now) {
    if (!this.playing) return;
    this.clock = requestAnimationFrame((later) => this.tick(later));
    if (this.held || this.awaitsAnswer || this.isWaiting) return;
    const next = this.neighbour(this.position, 1);
    if (now >= this.due - 2 && next !== null && this.frames.has(next)) {
      this.goTo(next, true);
      this.due = now - this.due > this.period ? now + this.period : this.due + this.period;
    }
    // A run that a slider has cut short ends the play, but the place stays as it was.
    if (!this.outline.computing && this.neighbour(this.position, 1) === null) {
      this.put(this.place.iteration > this.outline.last ? this.place : { ...this.place, at_end: true });
    }
  }

  refresh() {
    const frame = this.isWaiting ? undefined : this.frames.get(this.position);
    this.show(frame, Boolean(frame) && this.travels);
    if (frame) this.travels = false;
    this.fetchMissing();
  }

  fetchMissing() {
    clearTimeout(this.prefetch);
    const { ahead, generation } = this.outline;
    const isMissing = (/** @type {number} */ position) => !this.frames.has(position);
    const urgent = [this.position, ...this.walk(1, this.playing ? 1 : 0)].find(isMissing);
    const isAnswerDue = this.asked !== null && (urgent === undefined || urgent === this.asked);
    if (!generation || this.isWaiting || isAnswerDue) return;
    const wait = this.renewedAt + IDLE_BEFORE_PREFETCH - performance.now();
    if (wait > 0 && urgent === undefined && !this.playing) {
      this.prefetch = setTimeout(() => this.fetchMissing(), wait);
      return;
    }
    // Or a long run would cost a request for every frame.
    if (this.playing && urgent === undefined && !this.walk(1, ahead / 2).some(isMissing)) return;
    const positions = this.nearby().filter(isMissing);
    if (!positions.length) return;
    this.asked = positions[0];
    this.request({ generation, positions: urgent === undefined || this.playing ? positions : [urgent] });
  }

  nearby() {
    const { ahead } = this.outline;
    const behind = ahead > 40 && !this.playing ? 90 : 0;
    return [this.position, ...this.walk(1, ahead), ...this.walk(-1, behind)];
  }

  /** @param {number} direction @param {number} count */
  walk(direction, count) {
    const positions = [];
    let position = this.neighbour(this.position, direction);
    while (position !== null && positions.length < count) {
      positions.push(position);
      position = this.neighbour(position, direction);
    }
    return positions;
  }

  forgetFarFrames() {
    const room = 5 * this.outline.ahead;
    if (this.frames.size <= room) return;
    const byDistance = [...this.frames.keys()].sort(
      (a, b) => Math.abs(a - this.position) - Math.abs(b - this.position),
    );
    for (const position of byDistance.slice(room)) this.frames.delete(position);
  }
}
