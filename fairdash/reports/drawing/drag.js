// The drag control: a row for each group, with its scores, its threshold and its hundred dots.
// Its host hands it a scene with `receive`, and is told of "moved", "chosen" and "taken".

const KEY_PAUSE_MS = 300;
const MAGNET_PX = 4;
const SPIKE = 3;
const KEY_STEPS = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1, PageUp: 10, PageDown: -10, Home: -Infinity, End: Infinity };

function bars(amounts, stopsPerBar) {
  const last = amounts.length - 1;
  const starts = [...Array(Math.ceil(last / stopsPerBar)).keys()].map((bar) => bar * stopsPerBar);
  const end = (start) => Math.min(start + stopsPerBar, last);
  return starts.map((start) => ({ start, width: end(start) - start, size: amounts[start] - amounts[end(start)] }));
}

const firstFrom = (cuts, threshold) => Math.min(cuts.filter((cut) => cut < threshold).length, cuts.length - 1);
const plainCut = (rule) => (rule?.length === 1 ? Number(rule[0][0]) : null);
const sharedCut = (rules) => (rules?.every((rule) => plainCut(rule) === plainCut(rules[0])) ? plainCut(rules[0]) : null);

class Control {
  // `followed` is called with the figures whenever they are drawn.
  constructor(parent, followed = () => {}) {
    this.root = add(parent, "div", { class: "drag" });
    Object.assign(this, { followed, moved: new Map(), turn: 0 });
  }

  receive(scene, send) {
    const data = { ...scene, grid: scene.grid.map(Number), groups: scene.groups.map((group) => withStops(scene, group)) };
    const settled = (data.turn ?? Infinity) >= this.turn && !this.held;
    const rules = JSON.stringify(data.view.rules);
    // Unlinking alone changes no threshold, so the switch follows only changes made elsewhere on the page.
    if (settled && !this.moved.size && rules !== this.rules) this.linked = sharedCut(data.view.rules ?? [[[0]]]) !== null;
    const layout = JSON.stringify([data.groups.map(({ name }) => name), data.criteria, data.measure.name, data.price, data.words, data.labelled]);
    if (settled || layout !== this.layout || `${data.grid}` !== `${this.data.grid}`) this.moved.clear();
    if (data.criterion !== this.data?.criterion || layout !== this.layout) this.chosen = data.criterion;
    Object.assign(this, { data, send, rules, turn: Math.max(this.turn, data.turn ?? 0) });
    this.shared = data.groups[0].cuts.filter((cut) => data.groups.every((group) => group.stops.has(cut)));
    if (layout !== this.layout) this.build();
    this.layout = layout;
    this.cards.rescale(data, figuresOf(data, data.view), data.view.verdicts);
    this.drawScores();
    this.show(this.chosen);
  }

  build() {
    const { data, root } = this;
    const { words } = data;
    root.replaceChildren();
    root.dataset.size = data.groups.length > 4 ? "many" : data.groups.length > 2 ? "some" : "few";
    this.cards = new Cards(root, data, (key) => (this.show(key), this.send("chosen", { criterion: key })));
    const columns = add(root, "div", { class: "columns" });
    const main = add(columns, "div", { class: "groups" });
    const table = add(add(main, "div", { class: "scroll" }), "table");
    this.curve = new Curve(columns);

    const head = add(add(table, "thead"), "tr");
    add(head, "th", { scope: "col", class: "name" }, "Group");
    const scores = add(head, "th", { scope: "col", class: "scores" }, `${capital(words.people)} by score`);
    this.axis = add(scores, "div", { class: "axis", "aria-hidden": "true" });
    add(head, "th", { scope: "col", class: "typed" }, "Threshold");
    this.rates = [...new Set(data.criteria.flatMap(({ rates }) => rates))];
    for (const rate of this.rates) add(head, "th", { scope: "col", class: "rate", "data-rate": rate }, words.rates[rate]);
    add(head, "th", { scope: "col", class: "moves" }, "Gain or lose");
    const body = add(table, "tbody");
    this.rows = data.groups.map((group, index) => this.buildRow(add(body, "tr"), group, index));

    this.summary = add(main, "div", data.simple ? { class: "summary" } : { class: "summary", "aria-hidden": "true" });
    const bar = add(main, "div", { class: "bar" });
    const link = add(bar, "label");
    this.link = add(link, "input", { type: "checkbox" });
    add(link, "span", {}, "One threshold for all groups");
    this.link.onchange = () => this.relink();
    const sides = data.labelled ? `Coloured bars: ${words.positive}. ` : "";
    const legend = add(bar, "small", {}, `${sides}Faded: ${words.unselected}. Dashed: in use.`);
    this.striped = add(legend, "span", {}, " Striped: lottery.");
    this.spiked = add(legend, "span", {}, " Spikes are cut short.");
    if (data.simple) this.offerMore(main);
  }

  // A newcomer meets one line and one picture. The button shows the cards, the curve and each group's own threshold.
  offerMore(parent) {
    const button = add(parent, "button", { type: "button", class: "more" });
    const fold = (simple) => {
      this.root.dataset.simple = this.simple = simple;
      button.textContent = simple ? "Show every figure and control" : "Show less";
    };
    button.onclick = () => fold(!this.simple);
    fold(this.simple ?? true);
  }

  buildRow(tr, group, index) {
    paint(tr, { ink: group.colour });
    const name = add(tr, "th", { scope: "row", class: "name" });
    add(name, "div", { title: group.name }, group.name);
    const size = add(name, "small");
    const plot = add(add(tr, "td", { class: "scores" }), "div", { class: "plot" });
    const svg = add(plot, "svg", { preserveAspectRatio: "none", "aria-hidden": "true" });
    const paths = [this.data.labelled ? "#85888F" : group.colour, group.colour].map((fill) => add(svg, "path", { fill }));
    const [veil, lottery, before] = ["veil", "lottery", "before"].map((kind) => add(plot, "div", { class: kind }));
    const label = `Threshold for ${group.name}`;
    const handle = add(plot, "div", { class: "handle", role: "slider", tabindex: 0, "aria-label": label, "aria-valuemin": 0 });
    const typed = add(tr, "td", { class: "typed" });
    const input = add(typed, "input", { type: "text", inputmode: "decimal", "aria-label": `${label}, typed` });
    const rates = this.rates.map((rate) => {
      const cell = add(tr, "td", { class: "rate", "data-rate": rate, "data-label": this.data.words.rates[rate] });
      const line = add(cell, "div");
      return { cell, dots: add(line, "span", { class: "fd-people" }), figure: add(line, "b", { "data-figure": rate }) };
    });
    const moves = add(add(add(tr, "td", { class: "moves" }), "div"), "span", { "data-figure": "moves" });

    const follow = (event) => {
      const { left, width } = plot.getBoundingClientRect();
      const [cuts, to] = [this.cutsOf(index), (event.clientX - left) / width];
      const inUse = plainCut(this.data.groups[index].baseline);
      const away = cuts.map((cut) => Math.abs(this.position(cut) - to) - (cut === inUse ? MAGNET_PX / width : 0));
      this.move(index, cuts[away.indexOf(Math.min(...away))]);
    };
    plot.onpointerdown = (event) => {
      if (event.button) return;
      event.preventDefault();
      plot.setPointerCapture(event.pointerId);
      handle.focus({ preventScroll: true });
      this.pause = clearTimeout(this.pause);
      this.held = true;
      // A finger may only be starting to scroll the page.
      if (event.pointerType !== "touch") follow(event);
    };
    plot.onpointermove = (event) => plot.hasPointerCapture(event.pointerId) && follow(event);
    plot.onpointerup = (event) => this.held && (follow(event), this.release());
    plot.onpointercancel = () => this.held && (this.moved.clear(), this.release(), this.update());
    handle.onkeydown = (event) => this.press(index, event);
    handle.onblur = () => this.pause && this.release();
    input.onchange = () => this.type(index, input);
    input.oninput = () => input.setCustomValidity("");
    return { size, svg, paths, veil, lottery, before, handle, input, rates, moves };
  }

  drawScores() {
    const { grid, groups, labelled, stopsPerBar, words } = this.data;
    const last = grid.length - 1;
    this.positions = new Map();
    this.spiked.hidden = true;
    groups.forEach((group, index) => {
      const row = this.rows[index];
      const sides = group.weight.map((amounts) => bars(grid.map((cut) => amounts[group.stops.get(cut)]), stopsPerBar));
      // One spike, as of scores near 0, would leave the other bars too low to see.
      const sizes = sides.flat().map(({ size }) => size).filter(Boolean).sort(ascending);
      const tallest = SPIKE * (sizes.length > 20 ? sizes.at(-6) : Infinity);
      if (sizes.at(-1) > tallest) this.spiked.hidden = false;
      for (const bar of sides.flat()) bar.size = Math.min(bar.size, tallest);
      const [down, up] = sides.map((side) => Math.max(...side.map(({ size }) => size)));
      const scale = 100 / (down + up || 1);
      row.svg.setAttribute("viewBox", `0 ${labelled ? -up * scale : -100} ${last} 100`);
      sides.forEach((side, outcome) => {
        const sign = outcome || !labelled ? -1 : 1;
        const box = ({ start, width, size }) => `M${start} 0v${sign * size * scale}h${0.9 * width}V0z`;
        row.paths[outcome].setAttribute("d", side.map(box).join(""));
      });
      write(row.size, `${number(group.heads[0])} ${words.people}`);
      row.before.hidden = plainCut(group.baseline) === null;
      if (!row.before.hidden) row.before.style.left = `${100 * this.position(plainCut(group.baseline))}%`;
    });

    this.axis.replaceChildren();
    const longest = Math.max(...grid.filter(Number.isFinite).map((cut) => cutText(cut).length));
    const every = [1, 2, 4, 5, 10, 20, 40, 50, 100].find((step) => last / step <= 30 / (longest + 1)) ?? last;
    const offset = this.data.discrete ? 0 : Math.round(grid[1] / (grid[2] - grid[1])) - 1;
    grid.forEach((cut, stop) => {
      if ((stop + offset) % every || !Number.isFinite(cut)) return;
      add(this.axis, "span", {}, cutText(cut)).style.left = `${(100 * stop) / last}%`;
    });
  }

  // Where a threshold is drawn, from 0 to 1. Where every score has its own bar, the line never cuts a bar.
  position(threshold) {
    if (!this.positions.has(threshold)) {
      const { grid, discrete } = this.data;
      const next = firstFrom(grid, threshold);
      const short = discrete ? 0 : (grid[next] - threshold) / (grid[next] - grid[next - 1]);
      this.positions.set(threshold, (next - clamp(short || 0, 0, 1)) / (grid.length - 1));
    }
    return this.positions.get(threshold);
  }

  show(key) {
    const criterion = this.data.criteria.find((one) => one.key === key);
    this.chosen = key;
    this.root.dataset.rates = criterion.rates.length;
    for (const cell of this.root.querySelectorAll("[data-rate]")) cell.hidden = !criterion.rates.includes(cell.dataset.rate);
    const take = this.data.curve?.takes ? ({ goal, lottery }) => this.send("taken", { criterion: key, goal, lottery }) : null;
    if (this.data.curve) this.curve.draw(this.data, criterion, take);
    else this.curve.root.hidden = true;
    this.update();
  }

  cutsOf(index) {
    return this.linked ? this.shared : this.data.groups[index].cuts;
  }

  // The rule that a group's figures follow. Another model's decisions have none, so a move starts from the baseline.
  rule(index) {
    const [group, moved] = [this.data.groups[index], this.moved.get(index)];
    return group.stops.has(moved) ? [[moved, 1]] : (this.data.view.rules?.[index] ?? group.baseline);
  }

  set(index, threshold) {
    for (const each of this.linked ? this.rows.keys() : [index]) this.moved.set(each, threshold);
    this.update();
  }

  move(index, threshold) {
    const { rules } = this.data.view;
    const now = this.moved.get(index) ?? (this.linked ? sharedCut(rules) : plainCut(rules?.[index]));
    if (now !== threshold) this.set(index, threshold);
  }

  press(index, event) {
    if (!(event.key in KEY_STEPS)) return;
    event.preventDefault();
    const [cuts, step] = [this.cutsOf(index), KEY_STEPS[event.key]];
    const threshold = this.moved.get(index) ?? Number(this.rule(index)[0][0]);
    const stop = firstFrom(cuts, threshold);
    this.held = true;
    this.move(index, cuts[clamp(stop + step - (cuts[stop] > threshold && step > 0), 0, cuts.length - 1)]);
    clearTimeout(this.pause);
    this.pause = setTimeout(() => this.release(), KEY_PAUSE_MS);
  }

  // A typed threshold may lie between stops. The host then supplies its figures, or takes the next stop.
  type(index, input) {
    const text = input.value.trim().toLowerCase();
    const threshold = new Map([["nobody", Infinity], ["everybody", -Infinity], ["", NaN]]).get(text) ?? Number(text);
    if (Number.isNaN(threshold)) {
      input.setCustomValidity("Type a number such as 0.45, with a full stop for the decimal mark.");
      input.reportValidity();
      return;
    }
    this.rows[index].text = null;
    this.set(index, threshold);
    this.release();
  }

  relink() {
    this.linked = this.link.checked;
    if (!this.linked || (sharedCut(this.data.view.rules) !== null && !this.moved.size)) return;
    const sizes = this.data.groups.map((group) => group.heads[0]);
    const largest = sizes.indexOf(Math.max(...sizes));
    const [likeliest] = this.rule(largest).reduce((best, choice) => (choice[1] > best[1] ? choice : best));
    this.set(largest, Number(likeliest));
    this.release();
  }

  release() {
    this.held = false;
    this.pause = clearTimeout(this.pause);
    if (!this.moved.size) return;
    const thresholds = Object.fromEntries([...this.moved].map(([index, threshold]) => [index, `${threshold}`]));
    this.send("moved", { thresholds, linked: this.linked, turn: ++this.turn });
  }

  update() {
    const { data } = this;
    const moving = this.moved.size > 0;
    const rules = data.groups.map((_, index) => this.rule(index));
    const view = moving ? { rules, verdicts: data.stopVerdicts?.get(sharedCut(rules)) } : data.view;
    const figures = figuresOf(data, view);
    this.link.checked = this.linked;
    keep(this.striped, { hidden: rules.every((rule) => rule.length === 1) });
    keep(this.root.dataset, { moving, otherScores: !view.rules });
    figures.groups.forEach((group, index) => this.updateRow(index, group, view.rules?.[index]));
    const cellsBefore = data.labelled && (view.before ?? data.before).cells;
    this.cards.update(data, figures, { chosen: this.chosen, verdicts: view.verdicts, cellsBefore });
    const { title } = data.criteria.find(({ key }) => key === this.chosen);
    const measure = data.price ?? data.measure;
    const gap = `${data.simple ? "Gap between the groups" : `${title} gap`}: ${gapText(figures.gaps[this.chosen], view.verdicts?.[this.chosen])}`;
    const price = `${measure.name}${data.words.scope}: ${valueText(measure, valueOf(measure, figures.cells))}`;
    write(this.summary, `${gap}\n${price}\n${capital(data.words.people)} ${data.words.selected}${data.words.scope}: ${number(figures.selected)}`);
    // The curve is drawn on all who are judged, even where the cards are on the held-out ones.
    this.curve.follow(view.point ?? { gaps: figures.largeGaps, cells: figures.cells }, view.apart);
    this.followed(figures, view);
  }

  updateRow(index, figures, rule) {
    const [row, { words }, cuts] = [this.rows[index], this.data, this.cutsOf(index)];
    const thresholds = this.moved.has(index) ? [this.moved.get(index)] : this.rule(index).map(([cut]) => Number(cut));
    const [low, high] = [Math.min(...thresholds), Math.max(...thresholds)];
    row.veil.style.width = row.handle.style.left = row.lottery.style.left = `${100 * this.position(low)}%`;
    row.lottery.style.width = `${100 * (this.position(high) - this.position(low))}%`;
    const text = !rule ? "other model" : low < high ? "lottery" : cutText(low);
    if (row.text !== text) row.input.value = row.text = text;
    row.input.title = rule && low < high ? rule.map(([cut, chance]) => `${cutText(Number(cut))} (${percent(chance)})`).join(" or ") : text;
    const ariaValueText = `${text}: ${percent(figures.selection_rate)} ${words.selected}`;
    keep(row.handle, { ariaValueMax: cuts.length - 1, ariaValueNow: firstFrom(cuts, low), ariaValueText });
    keep(row.handle.dataset, { threshold: low });
    this.rates.forEach((rate, column) => {
      const [{ cell, dots, figure }, value, [hits, of]] = [row.rates[column], figures[rate], figures.counts[rate]];
      const shown = value === null ? "–" : perHundred(value);
      if (figure.textContent !== shown) paint(dots, { filled: number(100 * value) });
      write(figure, shown, value);
      keep(figure.dataset, { long: shown.length > 3 });
      if (cell.hidden) return;
      keep(cell, { title: `${percent(value)}: ${number(hits)} of ${number(of)} ${words.people}` });
      keep(cell.dataset, { few: of < this.data.smallGroup ? `of only ${number(of)}` : "" });
    });
    const moves = [[figures.gained, "gain"], [figures.lost, "lose"]].filter(([people]) => !(people < 0.5));
    write(row.moves, moves.map(([people, word]) => `${number(people)} ${word}`).join(", ") || "none", figures.gained - figures.lost);
  }
}
