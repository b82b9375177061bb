// Ties the player, the stage and the slots to a transport, which supplies the frames.

import { download, fromBase64 } from "./bytes.js";
import { Motion } from "./motion.js";
import { Player } from "./player.js";
import { Slots } from "./slots.js";
import { Stage } from "./stage.js";
import { Store } from "./storage.js";

export const ARROWS_OF_PHASE = ["responsibility", "availability"];

export class Lab {
  /** @param {HTMLElement} root @param {Transport} transport */
  constructor(root, transport) {
    this.root = root;
    this.transport = transport;
    this.ownsPage = transport.ownsPage;
    this.stage = new Stage(this.find(".stage"));
    this.motion = new Motion(this.stage);
    this.store = new Store(transport.scope ?? "");
    this.slots = new Slots(root);
    this.player = new Player(this.send.bind(this), this.show.bind(this));
    /** @type {Record<string, ((details: any) => void)[]>} */
    this.listeners = {};
    /** @type {Record<string, (control: HTMLElement) => unknown>} What buttons with data-act do by themselves. */
    this.actions = {};
    /** @type {Record<string, () => string | null | Promise<string>>} What the browser has kept, for `arrive`. */
    this.stored = {};
    // Two views of one lab hear each other's answers, so each counts from its own start.
    this.sent = this.answered = Math.floor(Math.random() * 2 ** 40);
    /** @type {Frame | undefined} The one on the stage. */
    this.frame = undefined;
    /** @type {Frame | undefined} Shown in place of iteration 0, until the visitor moves on. */
    this.preview = undefined;
    this.sending = Promise.resolve();
    this.isConnected = true;
    this.size = { width: 0, height: 0 };
    Object.assign(root, { lab: this }); // for tests and the browser's console
    root.classList.toggle("owns-page", this.ownsPage);
    this.playedAfter = 0; // the last command before Play was pressed
    this.on("goto", (place) => this.goTo(place));
    this.on("centres", (centres) => this.stage.draw({ centres }));
    this.on("download", ({ filename, content }) => download(filename, new Blob([fromBase64(content)])));
  }

  get isAsking() {
    return this.isConnected && this.answered < this.sent;
  }

  /** @param {string} selector @returns {any} */
  find(selector) {
    return this.root.querySelector(selector);
  }

  /** @param {string} selector @returns {NodeListOf<any>} */
  findAll(selector) {
    return this.root.querySelectorAll(selector);
  }

  /** @param {string} event @param {(details: any) => void} listener */
  on(event, listener) {
    this.listeners[event] = [...(this.listeners[event] ?? []), listener];
  }

  /** @param {string} event @param {unknown} [details] */
  emit(event, details) {
    for (const listener of this.listeners[event] ?? []) listener(details);
  }

  /** @param {Message} message */
  send(message) {
    if (this.isConnected)
      this.transport.send({ ...message, place: this.player.place, jumps: this.player.outline.jumps });
  }

  // Commands keep their order, even where one has to wait for more that goes with it.
  /** @param {string} name @param {Message | Promise<Message>} more */
  command(name, args = {}, more = {}) {
    const { player } = this;
    const positions = player.playing && !player.held ? player.nearby() : []; // in case it makes the frames stale
    const message = { do: name, arguments: args, number: ++this.sent, positions };
    this.sending = this.sending.then(async () => this.send({ ...message, ...(await more) }));
    this.root.classList.toggle("asking", this.isAsking);
  }

  // Play that is pressed before a command has been answered is meant for the command's result.
  togglePlay() {
    this.playedAfter = this.isAsking ? this.sent : 0;
    this.player.awaitsAnswer = this.isAsking;
    this.player.togglePlay();
  }

  /** @param {Place} place */
  goTo(place) {
    const playsOn = this.player.playing && this.playedAfter === this.sent;
    this.player.put(place);
    if (playsOn) this.player.togglePlay();
  }

  /** @param {object} plot */
  async start(plot) {
    // A notebook makes a cell's output before it puts it on the page.
    await new Promise((resolve) => {
      new ResizeObserver(() => (this.size.width ? this.resize() : this.stage.measure().width && resolve(null))).observe(
        this.stage.element,
      );
    });
    // Updates are unpacked side by side, but applied in the order in which they were sent.
    let applied = Promise.resolve();
    this.transport.listen((update) => {
      applied = applied.then(async () => this.apply(await update)).catch(reportError);
    });
    this.size = this.stage.measure();
    const arrived = this.arrive();
    applied = arrived.then(() => this.stage.embed(plot));
  }

  // Brings a session that knows nothing of this visit to where the visitor is.
  async arrive() {
    this.emit("leaving");
    this.player.outline = { ...this.player.outline, generation: 0 };
    /** @type {Record<string, string>} */
    const stored = {};
    const read = Object.entries(this.stored).map(async ([name, fetch]) => {
      stored[name] = (await fetch()) ?? "";
    });
    this.command(
      "arrive",
      { ...this.size, stored },
      Promise.all(read).then(() => ({})),
    );
    this.emit("arriving");
    await this.sending;
  }

  resize() {
    if (!this.size.width) return; // the lab has not started
    this.stage.fit();
    const size = this.stage.measure();
    if (!size.width || (size.width === this.size.width && size.height === this.size.height)) return;
    this.size = size;
    this.command("resize", size);
  }

  /** @param {Update} update */
  apply(update) {
    const { answered = 0, backdrop, slots, outline, frames, coming, events = [], ...values } = update;
    if (answered > this.answered && answered <= this.sent) this.answered = answered;
    if (slots) this.slots.fill(slots);
    if (outline) this.root.dataset.tool = outline.tool;
    if (backdrop) this.backdrop = backdrop; // drawn with the first frame that belongs to it
    this.root.classList.toggle("asking", this.isAsking);
    if (outline && outline.generation !== this.player.outline.generation) this.preview = undefined;
    for (const [event, details] of events) {
      if (event === "goto") this.player.place = details;
      if (event === "preview") this.preview = details;
    }
    this.player.receive({ outline, frames, coming });
    for (const [event, details] of [...Object.entries(values), ...events]) this.emit(event, details);
    if (!this.isAsking) {
      this.player.awaitsAnswer = false;
      this.playedAfter = 0;
    }
    this.emit("update", update);
  }

  /** @param {Frame | undefined} atCursor @param {boolean} travels */
  show(atCursor, travels) {
    const { player, stage } = this;
    if (player.iteration) this.preview = undefined;
    const frame = atCursor && (this.preview ?? atCursor);
    this.root.classList.toggle("waiting", !frame);
    if (frame || (player.isWaiting && player.outline.generation)) this.root.classList.remove("empty");
    if (frame && (frame !== this.frame || travels)) {
      if (String(stage.size) !== String(player.outline.stage) || !this.frame) stage.fit(player.outline.stage);
      this.frame = frame;
      this.motion.stop();
      const before = { ...stage.columns };
      stage.draw({ ...this.backdrop, ...frame.sources });
      this.backdrop = undefined;
      this.slots.fill(frame.slots);
      const kinds = ARROWS_OF_PHASE[player.place.phase] ?? (player.slow ? [] : ARROWS_OF_PHASE);
      if (travels) this.motion.start(before, [kinds].flat(), player.period);
    }
    this.emit("cursor");
  }
}
