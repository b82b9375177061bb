// A lost connection ends in a reload, once the server answers again.

import { withStorage } from "../core/storage.js";

const RETRY_AFTER = 1000; // ms, and up to as long again, so that a class does not return at once
const RESUME_KEY = "aplab-resume";

/** @param {import("../core/lab.js").Lab} lab */
export function connection(lab) {
  const { player } = lab;

  lab.on("full", () => location.reload()); // the server then sends a page that says so

  lab.on("lost", () => {
    lab.isConnected = false;
    lab.root.classList.remove("asking");
    const remedy = lab.ownsPage ? "The page will reconnect by itself." : "Reload the page to go on.";
    lab.slots.fill({ notice: `<p class="notice">The server is out of reach. ${remedy}</p>` });
    if (lab.ownsPage) retry();
  });

  function retry() {
    setTimeout(
      async () => {
        const answer = await fetch("health", { signal: AbortSignal.timeout(5000) }).catch(() => null);
        if (!answer?.ok) return retry();
        const { playing, speed, slow } = player;
        const presenting = lab.root.matches(".presenting");
        withStorage("sessionStorage", (storage) =>
          storage.setItem(RESUME_KEY, JSON.stringify({ playing, speed, slow, presenting })),
        );
        lab.emit("leaving");
        location.reload();
      },
      RETRY_AFTER * (1 + Math.random()),
    );
  }

  // The address brings back the view. How it was being played is kept here.
  let resume = withStorage("sessionStorage", (storage) => JSON.parse(storage.getItem(RESUME_KEY) ?? "null"));
  withStorage("sessionStorage", (storage) => storage.removeItem(RESUME_KEY));
  lab.on("update", ({ frames }) => {
    if (!resume || !frames) return;
    const { playing, speed, slow, presenting } = resume;
    resume = null;
    lab.find("#speed").value = player.speed = speed;
    if (slow !== player.slow) lab.find("[data-act=slow]").click();
    if (presenting) lab.find("[data-act=presenter]").click();
    if (playing) player.togglePlay();
  });
}
