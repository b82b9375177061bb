// Talks to Python in a worker of this page. A recording stands in for it while it loads.

import { unpack } from "../core/bytes.js";
import { isSupported } from "../core/support.js";
import { mount } from "../mount.js";
import { Banner } from "../site/banner.js";
import { loadFiles, SITE_FOLDER } from "../site/files.js";
import { Opening } from "../site/opening.js";
import { startPython } from "../site/python.js";
import { SandboxWorker } from "../site/sandbox.js";

const SHORT_LIFE = 30_000; // ms; a worker that dies again so soon would probably keep dying
const FROM_A_FILE =
  "Affinity Lab cannot start from a file. Upload this folder to a web server, or run " +
  "“python -m http.server --bind 127.0.0.1” in it and open http://localhost:8000/.";
const ADVICE = "Close other tabs, or use fewer points or a newer browser.";
const RESTORED = "Your work is back; check your last change.";

/** @param {Parts} parts @param {Site} site */
export async function playSite(parts, site) {
  const element = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
  const banner = new Banner(element("loading"));
  if (location.protocol === "file:") return banner.say(FROM_A_FILE);
  if (!isSupported(element("site"))) return banner.hide();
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
  /** @type {Opening | undefined} */
  opening;
  /** @type {Message[] | null} The commands given so far, or null while Python is live. */
  waiting = [];
  /** @type {(update: Update) => void} */
  receive = () => {};
  owesSize = false;
  diedAt = -Infinity;

  /** @param {string} script @param {SiteFiles} files @param {import("../site/banner.js").Banner} banner */
  constructor(script, files, banner) {
    this.banner = banner;
    this.sandbox = new SandboxWorker(script, files);
    this.start = () =>
      startPython("session", script, files, {
        onLoaded: () => banner.say("Starting Python…"),
        onLive: () => this.sendWaiting(),
        onUpdate: (update) => this.relay(update),
        onIdle: () => this.opening?.giveWay(),
        onDeath: (reason) => this.revive(reason),
      }).post;
    this.post = this.start();
  }

  /** @param {(update: Update) => void} receive */
  listen(receive) {
    this.receive = receive;
  }

  /** @param {Message} message */
  send(message) {
    if (message.do === "arrive") {
      const isRecorded = this.recordings && !message.arguments?.stored.link; // a link asks for another view
      this.opening = isRecorded ? new Opening(this.recordings ?? [], message, this.receive) : undefined;
      this.recordings = undefined;
    } else if (this.opening?.answer(message)) return;
    if (!this.waiting) this.forward(message);
    else if (message.do === "arrive") this.waiting.unshift(message);
    else if (message.do) {
      this.waiting.push(message);
      this.lab.player.awaitsAnswer = true;
      this.banner.owe();
    }
  }

  sendWaiting() {
    /** @type {Message[]} */
    const waiting = this.waiting ?? [];
    this.waiting = null;
    for (const message of waiting) this.forward(message);
  }

  // The stage keeps its recorded size until the visitor changes the picture anyway.
  /** @param {Message} message */
  forward(message) {
    if (message.do === "arrive" && this.opening) {
      this.owesSize = true;
      const args = { ...message.arguments, ...this.opening.size };
      return this.post({ ...message, arguments: args, place: this.lab.player.place });
    }
    if (message.do && message.do !== "arrive" && this.owesSize) {
      this.owesSize = false;
      const fits = JSON.stringify(this.lab.size) === JSON.stringify(this.opening?.size);
      if (!fits) this.post({ do: "resize", arguments: this.lab.size });
    }
    this.post(message);
  }

  /** @param {Update} update */
  relay(update) {
    this.banner.hide();
    if (this.opening) this.opening.relay(update);
    else this.receive(update);
  }

  /** @param {string} reason */
  async revive(reason) {
    const what = /memory|alloc/i.test(reason) ? "ran out of memory" : "stopped";
    const wasLive = !this.waiting;
    this.waiting ??= [];
    console.warn(`Python ${what}. ${reason}`);
    if (!wasLive || performance.now() < this.diedAt + SHORT_LIFE) {
      const choice = await this.banner.ask(`Python ${what}. ${ADVICE}`, "Try again", "Start afresh");
      if (choice === "Start afresh") return location.assign(location.pathname);
    }
    this.diedAt = performance.now();
    this.post = this.start();
    if (!wasLive) return;
    this.lab.arrive();
    this.lab.command("refuse", { reason: `Python ${what} and was started again. ${RESTORED}` });
  }
}
