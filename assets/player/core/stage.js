// Hands a frame's columns to the Bokeh plot, magnified from stage units to this screen's pixels.

const USUAL_TYPE_SIZE = 16;
const SIZE_STEP = 20; // stages of nearly the same size share their frames
const PIXEL_COLUMNS = ["size", "width", "head", "font"];
const SMALLEST_TYPE = 9;

export class Stage {
  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    /** @type {Record<string, Columns>} */
    this.columns = {};
    this.sources = new Map();
    this.size = [800, 420];
    this.zoom = 1;
    /** @type {PlotView | undefined} */
    this.view = undefined;
  }

  // The plot is a Bokeh document of its own, so that no server has to keep its models.
  /** @param {object} plot */
  async embed(plot) {
    const holder = this.element.appendChild(document.createElement("div"));
    holder.style.height = "100%";
    holder.inert = true; // or Bokeh's canvas would be a stop for Tab
    [this.view] = (await Bokeh.embed.embed_item(structuredClone(plot), holder)).roots;
    for (const { data_source } of this.view.model.renderers) this.sources.set(data_source.name, data_source);
  }

  /** @param {string} name @returns {string} */
  colourOf(name) {
    return this.view?.model.renderers.find(({ data_source }) => data_source.name === name)?.glyph.line_color.value;
  }

  // The stage that would fill the element at its type size.
  measure() {
    const unit = parseFloat(getComputedStyle(this.element).fontSize) / USUAL_TYPE_SIZE;
    const rounded = (/** @type {number} */ pixels) => SIZE_STEP * Math.round(pixels / unit / SIZE_STEP);
    return { width: rounded(this.element.clientWidth), height: rounded(this.element.clientHeight) };
  }

  fit(size = this.size) {
    const { clientWidth, clientHeight } = this.element;
    if (!clientWidth || !clientHeight || !this.view) return;
    this.size = size;
    const [width, height] = size;
    const zoom = Math.min(clientWidth / width, clientHeight / height);
    const [spareX, spareY] = [(clientWidth / zoom - width) / 2, (clientHeight / zoom - height) / 2];
    this.view.model.x_range.setv({ start: -spareX, end: width + spareX });
    this.view.model.y_range.setv({ start: -spareY, end: height + spareY });
    if (zoom !== this.zoom) {
      this.zoom = zoom;
      for (const name of Object.keys(this.columns)) this.handOver(name);
    }
  }

  /** @param {Record<string, Columns>} sources */
  draw(sources) {
    for (const [name, columns] of Object.entries(sources)) {
      const old = this.columns[name];
      this.columns[name] = columns;
      // From one iteration to the next, mostly the arrows alone change.
      const isArrows = "cx" in columns && columns.cx.length;
      if (isArrows || !old || !looksTheSame(old, columns)) this.handOver(name);
    }
  }

  /** @param {string} name @param {Columns} passing Columns to show for now in place of the frame's. */
  handOver(name, passing = {}) {
    const data = { ...this.columns[name], ...passing };
    for (const column of PIXEL_COLUMNS) {
      if (data[column]) data[column] = data[column].map((value) => value * this.zoom);
    }
    if (data.font) data.font = data.font.map((pixels) => `${Math.max(pixels, SMALLEST_TYPE).toFixed(1)}px`);
    this.sources.get(name).setv({ data }, { check_eq: false });
  }

  /** @param {Spot} spot */
  locate({ clientX, clientY }) {
    const box = this.element.getBoundingClientRect();
    return {
      x: this.size[0] / 2 + (clientX - box.left - box.width / 2) / this.zoom,
      y: this.size[1] / 2 - (clientY - box.top - box.height / 2) / this.zoom,
    };
  }

  // The point under the pointer or else the arrow.
  /** @param {Spot} event */
  hit(event) {
    const { x, y } = this.locate(event);
    const slack = event.pointerType === "touch" ? 10 : 3;
    let best = /** @type {Hit | null} */ (null);
    /** @param {string} kind @param {number} index @param {number} gap */
    const consider = (kind, index, gap) => {
      if (gap < slack && (!best || gap < best.gap)) best = { kind, index, gap, columns: this.columns[kind] };
    };
    const { points } = this.columns;
    for (const [i, px] of points?.x.entries() ?? []) {
      consider("points", i, Math.hypot(px - x, points.y[i] - y) - 0.65 * points.size[i]);
    }
    for (const kind of best ? [] : ["responsibility", "availability"]) {
      const arrows = this.columns[kind];
      arrows?.x0.forEach((x0, index) => {
        const steps = Math.ceil(Math.hypot(arrows.x1[index] - x0, arrows.y1[index] - arrows.y0[index]) / 4) + 1;
        for (let step = 0; step <= steps; step++) {
          const [ax, ay] = along(arrows, index, step / steps);
          consider(kind, index, Math.hypot(ax - x, ay - y) - 4);
        }
      });
    }
    return best;
  }
}

/** @param {Columns} old @param {Columns} columns */
function looksTheSame(old, columns) {
  return Object.entries(columns).every(
    ([name, column]) =>
      name === "tip" || (old[name].length === column.length && column.every((value, i) => value === old[name][i])),
  );
}

/** @param {Columns} arrows @param {number} i @param {number} t */
export function along({ x0, y0, cx, cy, x1, y1 }, i, t) {
  /** @type {(from: number, via: number, to: number) => number} */
  const mix = (from, via, to) => (1 - t) ** 2 * from + 2 * t * (1 - t) * via + t ** 2 * to;
  return [mix(x0[i], cx[i], x1[i]), mix(y0[i], cy[i], y1[i])];
}
