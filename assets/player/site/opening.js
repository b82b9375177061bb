// Answers from the run that was recorded when the site was built, until Python takes over.

const RECORDED = -1; // a generation that Python never uses, so that its own frames replace these

export class Opening {
  /** @param {Required<Update>[]} recordings @param {Message} arrival */
  constructor(recordings, arrival) {
    const { width, height, stored } = arrival.arguments ?? {};
    const misfit = (/** @type {Required<Update>} */ { outline: { stage } }) =>
      Math.abs(Math.log(stage[0] / width)) + Math.abs(Math.log(stage[1] / height));
    const [{ frames, outline, slots, ...rest }] = recordings.sort((a, b) => misfit(a) - misfit(b));
    this.frames = new Map(frames);
    this.size = { width: outline.stage[0], height: outline.stage[1] };
    /** @type {Update} */
    this.page = {
      ...rest,
      answered: arrival.number,
      outline: { ...outline, generation: RECORDED },
      slots: stored.progress ? { ...slots, offer: "" } : slots,
      frames: frames.slice(0, 1),
    };
  }

  /** @param {number[]} positions */
  framesAt(positions) {
    return [...this.frames].filter(([position]) => positions.includes(position));
  }
}
