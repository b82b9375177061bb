// Times either app in the same way: until Bokeh has painted new data.

window.stopwatch = {
  paints: [],
  waiting: [],

  nextPaint() {
    return new Promise((resolve) => this.waiting.push(resolve));
  },

  async time(action) {
    const [start, painted] = [performance.now(), this.nextPaint()];
    action();
    return (await painted) - start;
  },

  // For input that only the driver can make, such as a drag.
  startOn(event) {
    this.result = new Promise((resolve) =>
      addEventListener(event, () => resolve(this.time(() => {})), { once: true, capture: true }),
    );
  },

  async frameRate(play, frames, patience) {
    const before = this.paints.length;
    await this.time(play);
    const start = this.paints.at(-1);
    const count = () => this.paints.length - before - 1;
    const timeUp = new Promise((resolve) => setTimeout(resolve, patience, null));
    while (count() < frames && (await Promise.race([this.nextPaint(), timeUp])));
    return count() && (1000 * count()) / (this.paints.at(-1) - start);
  },

  async rest(pause) {
    while (await Promise.race([this.nextPaint(), new Promise((resolve) => setTimeout(resolve, pause))]));
  },
};

(function attach() {
  const plots = (window.Bokeh?.documents ?? []).flatMap((doc) => [...doc.all_models]);
  const plot = plots.find((model) => model.type === "Plot");
  const view = plot && Bokeh.index.find_one(plot);
  if (!view) return setTimeout(attach, 10);
  const points = plot.document.get_model_by_name("points");
  let isNew = points.get_length() > 0;
  for (const { data_source } of plot.renderers) {
    if (!["pulses", "lit"].includes(data_source.name)) data_source.properties.data.change.connect(() => (isNew = true));
  }
  view.repainted.connect(() => {
    if (!isNew || !points.get_length()) return;
    isNew = false;
    stopwatch.paints.push(performance.now());
    for (const resolve of stopwatch.waiting.splice(0)) resolve(performance.now());
  });
  if (isNew) view.request_repaint();
  stopwatch.plot = { plot, view, points };
})();
