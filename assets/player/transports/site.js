// Talks to Python in a worker of this page. A recording stands in for it while it loads.

import { unpack } from "../core/bytes.js";
import { mount } from "../mount.js";
import { Banner } from "../site/banner.js";
import { loadFiles, SITE_FOLDER } from "../site/files.js";
import { Opening } from "../site/opening.js";
import { startPython } from "../site/python.js";

const SHORT_LIFE = 30_000; // ms; a worker that dies again so soon would probably keep dying
const FROM_A_FILE =
  "Affinity Lab cannot start from a file. Upload this folder to a web server, or run " +
  "“python -m http.server --bind 127.0.0.1” in it and open http://localhost:8000/.";
const TOO_OLD = "This browser is too old for Affinity Lab. Use a current Chrome, Edge, Firefox or Safari.";

/** @param {Parts} parts @param {Site} site */
export async function playSite(parts, site) {
  const element = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
  const banner = new Banner(element("loading"));
  if (location.protocol === "file:") return banner.say(FROM_A_FILE);
  if (!window.DecompressionStream || !window.WebAssembly) return banner.say(TOO_OLD);
  banner.say("Affinity Lab is loading…");
  const files = loadFiles(site, banner);
  const transport = new SiteTransport(site.worker, files, banner);
  const [bokeh, recordings] = await Promise.all([files.bokeh.then(unpack), files.opening.then(unpack)]);
  document.head.append(Object.assign(document.createElement("script"), { text: bokeh }));
  transport.recordings = recordings;
  transport.lab = mount(element("site"), parts, transport);
}

class SiteTransport {
  ownsPage = true;
  scope = SITE_FOLDER;
  /** @type {any} */
  lab;
  /** @type {Required<Update>[] | undefined} Until the first arrival. */
  recordings;
  /** @type {Opening | undefined} Until Python's first answer. */
  opening;
  /** @type {Message[] | null} The commands given so far, or null once Python is live. */
  waiting = [];
  /** @type {(update: Update) => void} */
  receive = () => {};
  owesSize = false;
  diedAt = -Infinity;

  /** @param {string} script @param {SiteFiles} files @param {import("../site/banner.js").Banner} banner */
  constructor(script, files, banner) {
    this.banner = banner;
    this.start = () => {
      Promise.all(Object.values(files)).then(() => banner.say("Starting Python…"));
      return startPython(script, files, {
        onLive: () => this.handOver(),
        onUpdate: (update) => this.relay(update),
        onDeath: (reason) => this.revive(reason),
      });
    };
    this.post = this.start();
  }

  /** @param {(update: Update) => void} receive */
  listen(receive) {
    this.receive = receive;
  }

  /** @param {Message} message */
  send(message) {
    if (!this.waiting) return this.forward(message);
    if (message.do === "arrive") {
      this.waiting.unshift(message);
      // A link asks for another view than the recorded one.
      if (this.recordings && !message.arguments?.stored.link) {
        this.opening = new Opening(this.recordings, message);
        this.receive(this.opening.page);
      }
      this.recordings = undefined;
    } else if (message.do) {
      this.waiting.push(message);
      this.banner.element.classList.add("owing");
    } else {
      const frames = this.opening?.framesAt(message.positions ?? []);
      if (frames?.length) this.receive({ frames });
    }
  }

  /** @param {Message} message */
  forward(message) {
    if (message.do === "arrive" && this.opening) {
      // The stage keeps its recorded size until the visitor changes the picture anyway.
      this.owesSize = JSON.stringify(this.opening.size) !== JSON.stringify(this.lab.size);
      const args = { ...message.arguments, ...this.opening.size };
      return this.post({ ...message, arguments: args, place: this.lab.player.place });
    }
    if (message.do && this.owesSize) {
      this.owesSize = false;
      this.post({ do: "resize", arguments: this.lab.size });
    }
    this.post(message);
  }

  handOver() {
    const waiting = this.waiting ?? [];
    this.waiting = null;
    for (const message of waiting) this.forward(message);
  }

  /** @param {Update} update */
  relay(update) {
    // Python answers an arrival by placing the cursor, which would stop a run that is playing.
    const placing = this.opening ? (update.events?.findIndex(([event]) => event === "goto") ?? -1) : -1;
    if (placing >= 0) update.events?.splice(placing, 1);
    this.opening = undefined;
    this.banner.hide();
    this.receive(update);
  }

  /** @param {string} reason */
  async revive(reason) {
    const what = /memory|alloc/i.test(reason) ? "ran out of memory" : "stopped";
    const wasLive = !this.waiting;
    this.waiting ??= [];
    console.warn(`Python ${what}. ${reason}`);
    if (!wasLive || performance.now() < this.diedAt + SHORT_LIFE) {
      const advice = "Close other tabs, or use fewer points or a newer browser.";
      const choice = await this.banner.ask(`Python ${what}. ${advice}`, "Try again", "Start afresh");
      if (choice === "Start afresh") return location.assign(location.pathname);
    }
    this.diedAt = performance.now();
    this.post = this.start();
    if (!wasLive) return;
    this.lab.arrive();
    this.lab.command("refuse", { reason: `Python ${what} and was started again. Your work is back, but for the last change.` });
  }
}
