// Tells Python where the cursor is, for a lab whose parameters someone may be watching.

const REPORT_EVERY = 150; // ms, so that playback never waits for it

/** @param {import("../core/lab.js").Lab} lab */
export function reporting(lab) {
  if (lab.ownsPage) return;
  let [reported, timer] = ["", 0];

  function report() {
    const place = JSON.stringify(lab.player.place);
    timer = 0;
    if (place === reported) return;
    reported = place;
    lab.send({});
    timer = setTimeout(report, REPORT_EVERY);
  }

  lab.on("cursor", () => timer || report());
}
