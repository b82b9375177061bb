// A lost connection ends in a reload, once the server answers again.

const RETRY_AFTER = 1000; // ms, and up to as long again, so that a class does not return at once
const NEEDS_PYTHON = "[data-do], [data-act=share], form[data-do] button";

/** @param {import("../core/lab.js").Lab} lab */
export function connection(lab) {
  lab.on("full", () => location.reload()); // the server then sends a page that says so

  lab.on("lost", () => {
    lab.isConnected = false;
    lab.root.classList.add("offline");
    lab.root.classList.remove("asking");
    const remedy = lab.ownsPage ? "The page will reconnect by itself." : "Reload the page to go on.";
    lab.slots.fill({ notice: `<p class="notice">The server is out of reach. ${remedy}</p>` });
    lab.emit("cursor");
    if (lab.ownsPage) retry();
  });

  // Frames that are already here still play, and bring controls of their own.
  lab.on("cursor", () => {
    for (const control of lab.isConnected ? [] : lab.findAll(NEEDS_PYTHON)) control.disabled = true;
  });

  function retry() {
    setTimeout(
      async () => {
        const answer = await fetch("health", { signal: AbortSignal.timeout(5000) }).catch(() => null);
        if (!answer?.ok) return retry();
        lab.emit("leaving");
        location.reload();
      },
      RETRY_AFTER * (1 + Math.random()),
    );
  }
}
