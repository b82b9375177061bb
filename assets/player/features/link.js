// Keeps the address bar at the link that Python wrote, with the cursor appended.

// Safari allows 100 changes of address in 30 s: 20 at once and then one every 400 ms stay below.
const ADDRESS_PACE = { period: 30_000, atOnce: 20, gap: 400, gapInPlay: 1000 };

/** @param {import("../core/lab.js").Lab} lab */
export function link(lab) {
  if (!lab.ownsPage) return;
  let scene = "";
  /** @type {string[]} */
  let data = [];
  let awaited = Infinity; // the number of the command that opens the address now in the bar
  let isOpen = false;
  let fallback = ""; // shown for a link that was refused, which stays in the bar until the visitor moves on
  /** @type {number[]} */
  let writes = [];
  let timer = 0;

  /** @param {string} link */
  async function keptFor(link) {
    const digests = link
      .split("/")
      .filter((part) => part.startsWith("~"))
      .slice(0, 2);
    const found = await Promise.all(digests.map((part) => lab.store.packed(part.slice(1))));
    return found.filter(Boolean).join("/");
  }

  function address() {
    const { iteration, phase, at_end } = lab.player.place;
    return [`#${scene}`, ...data, `${at_end ? "end" : iteration}-${phase + 1}`].join("/");
  }

  function write() {
    const hash = address();
    if (!isOpen || !scene || hash === location.hash || hash === fallback) return;
    fallback = "";
    writes = [...writes.filter((time) => time > performance.now() - ADDRESS_PACE.period), performance.now()];
    history.replaceState(history.state, "", hash);
  }

  function writeSoon() {
    const { atOnce, gap, gapInPlay } = ADDRESS_PACE;
    const pause = lab.player.playing ? gapInPlay : writes.length < atOnce ? 0 : gap;
    const wait = (writes.at(-1) ?? -Infinity) + pause - performance.now();
    clearTimeout(timer);
    if (wait > 0) timer = setTimeout(write, wait);
    else queueMicrotask(write); // once the whole update is in
  }

  lab.stored.link = () => location.hash.slice(1);
  lab.stored.kept = () => keptFor(location.hash);
  lab.on("leaving", write);
  lab.on("link-scene", (part) => (scene = part));
  lab.on("link-data", (parts) => (data = parts));
  lab.on("link-refused", () => (fallback = address()));
  lab.on("arriving", () => (awaited = lab.sent));
  addEventListener("pagehide", write);
  lab.on("cursor", writeSoon);
  lab.on("update", () => {
    isOpen = lab.answered >= awaited;
    writeSoon();
  });

  addEventListener("hashchange", async ({ newURL }) => {
    const link = new URL(newURL).hash.slice(1);
    [isOpen, awaited, fallback] = [false, Infinity, ""];
    lab.command("open_link", { link, kept: await keptFor(link) });
    awaited = lab.sent;
  });
}
