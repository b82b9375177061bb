// Plays the run that was recorded when the site was built, and hands it over to Python unnoticed.

const RECORDED = -1; // a generation that Python never uses, so that its own frames replace these

export class Opening {
  /** @param {Required<Update>[]} recordings @param {Message} arrival @param {(update: Update) => void} receive */
  constructor(recordings, arrival, receive) {
    const { width, height, stored } = arrival.arguments ?? {};
    const misfit = (/** @type {Required<Update>} */ { outline: { stage } }) =>
      Math.abs(Math.log(stage[0] / width)) + Math.abs(Math.log(stage[1] / height));
    const [{ frames, outline, slots, ...rest }] = recordings.sort((a, b) => misfit(a) - misfit(b));
    this.frames = frames;
    this.emptied = Object.fromEntries(Object.keys(slots).map((name) => [name, ""]));
    this.size = { width: outline.stage[0], height: outline.stage[1] };
    this.receive = receive;
    /** @type {Update[] | null} Python's updates wait here while it catches up with the recording. */
    this.held = [];
    this.isShown = true;
    this.isPlaced = false;
    receive({
      ...rest,
      answered: arrival.number,
      outline: { ...outline, generation: RECORDED },
      slots: stored.progress ? { ...slots, offer: "" } : slots,
      frames: frames.slice(0, 1),
    });
  }

  // Says whether the recording could answer.
  /** @param {Message} message */
  answer({ do: command, number, positions = [] }) {
    if (command === "resize" && this.held) {
      this.receive({ answered: number });
      return true;
    }
    const isRequest = this.isShown && !command;
    const frames = isRequest ? this.frames.filter(([position]) => positions.includes(position)) : [];
    if (frames.length) this.receive({ frames });
    else this.giveWay();
    return frames.length > 0;
  }

  /** @param {Update} update */
  relay(update) {
    if (this.held) return void this.held.push(update);
    // Python answers an arrival by placing the cursor, which would stop a run that is playing.
    if (!this.isPlaced && update.events) {
      const placing = update.events.findIndex(([event]) => event === "goto");
      update.events = update.events.filter((_, index) => index !== placing);
      this.isPlaced = true;
    }
    // Python cannot know what the recording has put on the page, so its first page replaces it all.
    if (update.slots) [update.slots, this.emptied] = [{ ...this.emptied, ...update.slots }, {}];
    this.isShown = false;
    this.receive(update);
  }

  giveWay() {
    /** @type {Update[]} */
    const held = this.held ?? [];
    this.held = null;
    for (const update of held) this.relay(update);
  }
}
