// The trade-off curve: the best result at each size of gap, with the baseline, the options and "now" on it.

const FRAME = { width: 270, height: 204, left: 44, right: 14, top: 12, bottom: 38 };

function scale(low, high, from, to) {
  const rough = (high - low) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].find((size) => size * power >= rough) * power;
  const [first, last] = [Math.ceil(low / step), Math.floor(high / step)];
  const ticks = Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
  const compact = { notation: "compact", maximumSignificantDigits: 4 };
  const text = (tick) => (Math.abs(tick) < 1e4 ? `${+tick.toPrecision(8)}` : tick.toLocaleString("en-US", compact));
  const place = (value) => from + ((value - low) / (high - low)) * (to - from);
  return Object.assign(place, { ticks, text, inside: (value) => clamp(value, low, high) });
}

class Curve {
  constructor(parent) {
    this.root = add(parent, "figure", { class: "curve" });
  }

  // `take` is called with a point of the line, if points can be taken.
  draw(data, criterion, take) {
    const { width, height, left, right, top, bottom } = FRAME;
    const [measure, curve] = [data.price ?? data.measure, data.curve];
    const at = (point) => ({ ...point, gap: 100 * point.gaps[criterion.key], value: valueOf(measure, point.cells) });
    const line = (curve.lines[criterion.key] ?? []).map(at);
    const marks = curve.marks.filter((mark) => mark.gaps[criterion.key] !== null).map(at);
    Object.assign(this, { measure, criterion, now: null });
    this.root.replaceChildren();
    this.root.hidden = !marks.length;
    if (!marks.length) return;

    // An option far below the rest, such as selecting nobody, would flatten the line. It rests on the edge instead.
    const core = [...line, marks[0]].map(({ value }) => value);
    const reach = line.length ? Math.max(2 * (Math.max(...core) - Math.min(...core)), Math.abs(core[0]) / 20) : Infinity;
    const shown = [...line, ...marks.filter(({ value }) => value >= Math.min(...core) - reach)];
    const values = shown.map(({ value }) => value);
    const margin = Math.max((Math.max(...values) - Math.min(...values)) / 8, Math.abs(values[0]) / 300, 0.01);
    const highest = Math.min(Math.max(...values) + margin, measure.unit === "%" || measure.ofPositives ? 100 : Infinity);
    const widest = Math.max(...[...line, ...marks].map(({ gap }) => gap), 150 * data.tolerance, 1);
    const x = (this.x = scale(0, Math.min(1.1 * widest, 100), left, width - right));
    const y = (this.y = scale(Math.min(...values) - margin, highest, height - bottom, top));

    add(this.root, "figcaption", {}, measure.ofPositives ? measure.name : `Trade-off: ${measure.name.toLowerCase()}`);
    const svg = add(this.root, "svg", { viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": "Trade-off curve" });
    const axes = add(svg, "g", { "aria-hidden": "true" });
    const limit = x(x.inside(100 * data.tolerance));
    add(axes, "rect", { class: "tolerated", x: left, y: top, width: limit - left, height: height - bottom - top });
    for (const tick of y.ticks) {
      add(axes, "path", { class: "grid", d: `M${left} ${y(tick)}H${width - right}` });
      add(axes, "text", { x: left - 6, y: y(tick) + 4, "text-anchor": "end" }, y.text(tick) + measure.unit);
    }
    for (const tick of x.ticks) add(axes, "text", { x: x(tick), y: height - bottom + 16, "text-anchor": "middle" }, x.text(tick));
    add(axes, "text", { x: (left + width - right) / 2, y: height - 4, "text-anchor": "middle" }, `${criterion.title} gap, in points`);
    add(axes, "polyline", { class: "best", points: line.map(({ gap, value }) => `${x(gap)},${y(value)}`).join(" ") });

    for (const point of take ? line : []) {
      const node = this.marker(svg, point, "point", "Take", { role: "button", tabindex: 0 });
      add(node, "circle", { r: 9, class: "reach" });
      add(node, "circle", { r: 3 });
      node.onclick = () => take(point);
      node.onkeydown = (event) => ["Enter", " "].includes(event.key) && (event.preventDefault(), take(point));
    }
    const legend = add(this.root, "ul");
    const entry = (kind, sign, name) => {
      const item = add(legend, "li", { title: name });
      add(item, "i", { class: kind, "aria-hidden": "true" }, sign);
      add(item, "span", {}, name);
    };
    entry("now", "", "Now");
    marks.forEach((mark, index) => {
      const node = this.marker(svg, mark, index ? "option" : "baseline", mark.name);
      if (index) add(node, "circle", { r: 7 });
      add(node, ...(index ? ["text", { y: 3.5, "text-anchor": "middle" }, `${index}`] : ["path", { d: "M0-7 7 0 0 7-7 0z" }]));
      entry(index ? "option" : "baseline", index ? `${index}` : "", mark.name);
    });
    if (line.length) entry("best", "", take ? `${curve.best}; click to try` : curve.best);
    entry("tolerated", "", "Within tolerance");
    this.now = add(svg, "g", { class: "now", "aria-hidden": "true" });
    add(this.now, "circle", { r: 10 });
    this.apart = add(add(this.root, "small", {}, curve.note), "span", {}, " The cards use fewer, held out.");
  }

  marker(svg, point, kind, name, attributes = { role: "img" }) {
    const label = `${name}: gap ${number(point.gap, 1)} points, ${this.measure.name.toLowerCase()} ${valueText(this.measure, point.value)}`;
    const node = add(svg, "g", { class: kind, "aria-label": label, ...attributes });
    add(node, "title", {}, label);
    this.place(node, point);
    return node;
  }

  place(node, { gap, value }) {
    const [across, up] = [this.x.inside(gap), this.y.inside(value)];
    node.setAttribute("transform", `translate(${this.x(across)} ${this.y(up)})`);
    keep(node.dataset, { gap, value, beyond: Math.abs(across - gap) + Math.abs(up - value) > 1e-9 });
  }

  follow({ gaps, cells }, apart) {
    if (!this.now) return;
    keep(this.apart, { hidden: !apart });
    const [gap, value] = [gaps[this.criterion.key], valueOf(this.measure, cells)];
    this.now.style.visibility = gap === null || Number.isNaN(value) ? "hidden" : "";
    if (!this.now.style.visibility) this.place(this.now, { gap: 100 * gap, value });
  }
}
