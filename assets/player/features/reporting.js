// Tells Python where the cursor is: once it rests, so that a click there is answered at once, and
// all along for a lab whose parameters someone may be watching.

const REPORT_EVERY = 150; // ms, so that playback never waits for it

/** @param {import("../core/lab.js").Lab} lab */
export function reporting(lab) {
  const { player } = lab;
  let [seen, rested, timer] = ["", "", 0];

  function report() {
    const place = JSON.stringify(player.place);
    timer = 0;
    if (place !== seen) {
      seen = place;
      if (!lab.ownsPage) lab.send({});
      timer = setTimeout(report, REPORT_EVERY);
    } else if (place !== rested && !player.playing && player.outline.replays) {
      rested = place;
      lab.send({ paused: true });
    }
  }

  lab.on("cursor", () => timer || report());
}
