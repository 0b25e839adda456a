// Draws the drag control and handles pointer, keys and typing. It follows sums.js in one module.
// Users' text only ever goes into textContent and attributes.

const KEY_PAUSE_MS = 300;
const SVG = "http://www.w3.org/2000/svg";
const formats = {};

function number(value, digits = 0) {
  // Ties go to the even digit, as they do in Python, so that a figure does not change on release.
  const options = { minimumFractionDigits: digits, maximumFractionDigits: digits, roundingMode: "halfEven" };
  formats[digits] ??= new Intl.NumberFormat("en-US", options);
  return formats[digits].format(value);
}
const percent = (rate) => (rate === null ? "undefined" : `${number(100 * rate, 1)}%`);
const cutText = (cut) => ({ Infinity: "nobody", "-Infinity": "everybody" })[cut] ?? `${+cut.toPrecision(12)}`;

function add(parent, tag, attributes = {}, text = "") {
  const node = ["svg", "path"].includes(tag) ? document.createElementNS(SVG, tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return parent.appendChild(node);
}

function write(node, text, value) {
  if (node.textContent !== text) node.textContent = text;
  if (value !== undefined) node.dataset.value = value;
}

function bars(amounts, stopsPerBar) {
  const last = amounts.length - 1;
  const starts = [...Array(Math.ceil(last / stopsPerBar)).keys()].map((bar) => bar * stopsPerBar);
  const end = (start) => Math.min(start + stopsPerBar, last);
  return starts.map((start) => ({ start, width: end(start) - start, size: amounts[start] - amounts[end(start)] }));
}

class Control {
  constructor(parent) {
    this.root = add(parent, "div", { class: "drag" });
    this.moved = new Map();
    this.turn = 0;
  }

  receive(data, send) {
    const settled = data.turn >= this.turn && !this.held;
    const rules = JSON.stringify(data.groups.map((group) => group.ruleText));
    // Unlinking alone changes no threshold, so the switch follows only changes made elsewhere on the page.
    if (settled && !this.moved.size && rules !== this.rules) this.linked = data.linked;
    const layout = JSON.stringify([data.groups.map(({ name }) => name), data.criteria, data.measure, data.adverse]);
    if (settled || layout !== this.layout || `${data.cuts}` !== `${this.data.cuts}`) this.moved.clear();
    Object.assign(this, { data, send, rules, turn: Math.max(this.turn, data.turn) });
    if (layout !== this.layout) this.build();
    this.layout = layout;
    this.drawScores();
    this.update();
  }

  build() {
    const { data, root } = this;
    root.replaceChildren();
    root.dataset.size = data.groups.length > 6 ? "many" : data.groups.length > 3 ? "some" : "few";
    const selected = data.adverse ? "Flagged" : "Selected";
    const strip = add(root, "div", { class: "figures" });
    const figure = (key, title, meaning = "") => {
      const card = add(strip, "div", { title: meaning });
      add(card, "div", {}, title);
      const value = add(card, "div", { class: "figure", "data-figure": key });
      return [key, { value, note: add(card, "small"), large: add(card, "small", { hidden: "" }) }];
    };
    this.figures = Object.fromEntries([
      ...data.criteria.map(({ key, title, meaning }) => figure(key, `${title} gap`, meaning)),
      ...(data.measure ? [figure("value", data.measure.name)] : []),
      figure("selected", `People ${selected.toLowerCase()}`),
    ]);

    const bar = add(root, "div", { class: "bar" });
    const link = add(bar, "label");
    this.link = add(link, "input", { type: "checkbox" });
    add(link, "span", {}, "One threshold for all groups");
    this.link.onchange = () => this.relink();
    const sides = data.labelled ? "Coloured bars: positive outcome. Grey bars: negative. " : "";
    const legend = add(bar, "small", {}, `Drag a line. ${sides}Faded: not ${selected.toLowerCase()}.`);
    this.striped = add(legend, "span", {}, " Striped: lottery.");

    const table = add(add(root, "div", { class: "scroll" }), "table");
    this.rates = { selection_rate: selected };
    if (data.labelled) {
      Object.assign(this.rates, { true_positive_rate: "True positive rate", false_positive_rate: "False positive rate" });
    }
    const head = add(add(table, "thead"), "tr");
    add(head, "th", { scope: "col", class: "name" }, "Group");
    const scores = add(head, "th", { scope: "col" }, "People by score");
    this.axis = add(scores, "div", { class: "axis", "aria-hidden": "true" });
    add(head, "th", { scope: "col", class: "typed" }, "Threshold");
    for (const [rate, title] of Object.entries(this.rates)) {
      add(head, "th", { scope: "col", class: "rate", title: data.meanings[rate] ?? "" }, title);
    }
    add(head, "th", { scope: "col", class: "moves" }, "People who gain or lose");
    const body = add(table, "tbody");
    this.rows = data.groups.map((group, index) => this.buildRow(add(body, "tr"), group, index));
  }

  buildRow(tr, group, index) {
    const name = add(tr, "th", { scope: "row" });
    add(name, "div", { title: group.name }, group.name);
    const size = add(name, "small");
    const plot = add(add(tr, "td"), "div", { class: "plot" });
    const svg = add(plot, "svg", { preserveAspectRatio: "none", "aria-hidden": "true" });
    const paths = [this.data.labelled ? "#85888F" : group.colour, group.colour].map((fill) => add(svg, "path", { fill }));
    const [veil, lottery] = ["veil", "lottery"].map((kind) => add(plot, "div", { class: kind }));
    const label = `Threshold for ${group.name}`;
    const handle = add(plot, "div", { class: "handle", role: "slider", tabindex: 0, "aria-label": label });
    const input = add(add(tr, "td"), "input", { type: "text", inputmode: "decimal", "aria-label": `${label}, typed` });
    const cell = (key) => [key, add(tr, "td", { "data-figure": key, class: "amount" })];
    const cells = Object.fromEntries([...Object.keys(this.rates), "moves"].map(cell));

    const follow = (event) => {
      const { left, width } = plot.getBoundingClientRect();
      this.move(index, Math.round(((event.clientX - left) / width) * (this.data.cuts.length - 1)));
    };
    plot.onpointerdown = (event) => {
      if (event.button) return;
      event.preventDefault();
      plot.setPointerCapture(event.pointerId);
      handle.focus({ preventScroll: true });
      clearTimeout(this.pause);
      this.held = true;
      follow(event);
    };
    plot.onpointermove = (event) => plot.hasPointerCapture(event.pointerId) && follow(event);
    plot.onpointerup = plot.onpointercancel = () => this.held && this.release();
    handle.onkeydown = (event) => this.press(index, event);
    input.onchange = () => this.type(index, input);
    input.oninput = () => input.setCustomValidity("");
    return { size, svg, paths, veil, lottery, handle, input, cells };
  }

  drawScores() {
    const { cuts, groups, labelled, stopsPerBar } = this.data;
    const last = cuts.length - 1;
    groups.forEach((group, index) => {
      const row = this.rows[index];
      const sides = (group.weight ?? group.people).map((amounts) => bars(amounts, stopsPerBar));
      const [down, up] = sides.map((side) => Math.max(...side.map(({ size }) => size)));
      const scale = 100 / (down + up || 1);
      row.svg.setAttribute("viewBox", `0 ${labelled ? -up * scale : -100} ${last} 100`);
      sides.forEach((side, outcome) => {
        const sign = outcome || !labelled ? -1 : 1;
        const box = ({ start, width, size }) => `M${start} 0v${sign * size * scale}h${0.9 * width}V0z`;
        row.paths[outcome].setAttribute("d", side.map(box).join(""));
      });
      write(row.size, `${number(both(ruleAt(this.data, group, 0)[0].people))} people`);
    });

    this.axis.replaceChildren();
    const longest = Math.max(...cuts.filter(Number.isFinite).map((cut) => cutText(cut).length));
    const every = [1, 2, 4, 5, 10, 20, 40, 50, 100].find((step) => last / step <= 30 / (longest + 1)) ?? last;
    const offset = last > 60 ? Math.round(cuts[1] / (cuts[2] - cuts[1])) - 1 : 0;
    cuts.forEach((cut, stop) => {
      if ((stop + offset) % every || !Number.isFinite(cut)) return;
      add(this.axis, "span", {}, cutText(cut)).style.left = `${(100 * stop) / last}%`;
    });
  }

  rule(index) {
    const [group, moved] = [this.data.groups[index], this.moved.get(index)];
    return moved?.stop === undefined ? group.rule : ruleAt(this.data, group, moved.stop);
  }

  stopOf(threshold) {
    const stop = this.data.cuts.findIndex((cut) => Number(cut) >= Number(threshold));
    return stop < 0 ? this.data.cuts.length - 1 : stop;
  }

  set(index, move) {
    for (const each of this.linked ? this.rows.keys() : [index]) this.moved.set(each, move);
    this.update();
  }

  move(index, to) {
    const stop = Math.min(Math.max(to, 0), this.data.cuts.length - 1);
    if (this.moved.get(index)?.stop !== stop) this.set(index, { stop, threshold: this.data.cuts[stop] });
  }

  press(index, event) {
    const step = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1, PageUp: 10, PageDown: -10, Home: -999, End: 999 };
    if (!(event.key in step)) return;
    event.preventDefault();
    const { threshold } = this.moved.get(index) ?? this.rule(index)[0];
    const stop = this.stopOf(threshold);
    const between = Number(this.data.cuts[stop]) > Number(threshold) && step[event.key] > 0;
    this.held = true;
    this.move(index, stop + step[event.key] - between);
    clearTimeout(this.pause);
    this.pause = setTimeout(() => this.release(), KEY_PAUSE_MS);
  }

  // A typed threshold may lie between stops, so its figures come from the server.
  type(index, input) {
    const text = input.value.trim().toLowerCase();
    const threshold = { nobody: "Infinity", everybody: "-Infinity" }[text] ?? (text ? Number(text) : NaN);
    if (Number.isNaN(Number(threshold))) {
      input.setCustomValidity("Type a number such as 0.45, with a full stop for the decimal mark.");
      input.reportValidity();
      return;
    }
    this.set(index, { threshold });
    this.release();
  }

  relink() {
    this.linked = this.link.checked;
    if (!this.linked || (this.data.linked && !this.moved.size)) return;
    const sizes = this.data.groups.map((group) => both(ruleAt(this.data, group, 0)[0].people));
    const largest = sizes.indexOf(Math.max(...sizes));
    const likeliest = this.rule(largest).reduce((best, choice) => (choice.chance > best.chance ? choice : best));
    this.set(largest, { threshold: likeliest.threshold });
    this.release();
  }

  release() {
    this.held = false;
    if (!this.moved.size) return;
    const thresholds = Object.fromEntries([...this.moved].map(([index, move]) => [index, `${move.threshold}`]));
    this.send("moved", { thresholds, linked: this.linked, turn: ++this.turn });
  }

  update() {
    const { data, figures } = this;
    this.link.checked = this.linked;
    this.striped.hidden = data.groups.every((_, index) => this.rule(index).length === 1);
    this.root.dataset.moving = this.moved.size > 0;
    const groups = data.groups.map((group, index) => groupFigures(data, group, this.rule(index)));
    groups.forEach((group, index) => this.updateRow(index, group));
    const overall = overallFigures(data, groups);
    const anySmall = groups.some(({ counts }) => Object.values(counts).some(([, of]) => of && of < data.smallGroup));
    for (const { key, rates } of data.criteria) {
      const large = gapOf(groups, rates, data.smallGroup);
      figures[key].large.hidden = !anySmall || large === null;
      const gap = overall[key];
      write(figures[key].large, large < gap ? `${number(100 * large, 1)} without small groups` : "");
      write(figures[key].value, gap === null ? "undefined" : `${number(100 * gap, 1)} points`, gap);
      write(figures[key].note, this.moved.size ? "" : (data.details[key] ?? ""));
    }
    if (data.measure) {
      write(figures.value.value, number(overall.value, data.measure.digits) + data.measure.unit, overall.value);
      write(figures.value.note, this.moved.size ? "" : (data.details.value ?? ""));
    }
    write(figures.selected.value, number(overall.selected), overall.selected);
    write(figures.selected.note, `${number(overall.gained)} gain, ${number(overall.lost)} lose`);
  }

  updateRow(index, figures) {
    const [row, moved, last] = [this.rows[index], this.moved.get(index), this.data.cuts.length - 1];
    const rule = moved ? [moved] : this.rule(index);
    const stops = rule.map(({ threshold }) => this.stopOf(threshold));
    const [low, high] = [Math.min(...stops), Math.max(...stops)].map((stop) => (100 * stop) / last);
    row.veil.style.width = row.handle.style.left = row.lottery.style.left = `${low}%`;
    row.lottery.style.width = `${high - low}%`;
    const text = rule.length > 1 ? "lottery" : cutText(rule[0].threshold);
    if (row.text !== text) row.input.value = row.text = text;
    row.input.title = rule.length > 1 ? this.data.groups[index].ruleText : "";
    row.handle.ariaValueMin = 0;
    row.handle.ariaValueMax = last;
    row.handle.ariaValueNow = Math.min(...stops);
    row.handle.ariaValueText = `${text}: ${percent(figures.selection_rate)} ${this.rates.selection_rate.toLowerCase()}`;
    row.handle.dataset.threshold = rule[0].threshold;
    for (const rate of Object.keys(this.rates)) {
      write(row.cells[rate], percent(figures[rate]), figures[rate]);
      row.cells[rate].title = `${figures.counts[rate].map((people) => number(people)).join(" of ")} people`;
    }
    const moves = [[figures.gained, "gain"], [figures.lost, "lose"]].filter(([people]) => people >= 0.5);
    const words = moves.map(([people, word]) => `${number(people)} ${word}`).join(", ");
    write(row.cells.moves, words || "none", figures.gained - figures.lost);
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  parentElement.control ??= new Control(parentElement);
  parentElement.control.receive(data, setTriggerValue);
}
