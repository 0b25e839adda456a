// The row of figures over the thresholds. Choosing a criterion's card decides what the dots and the curve show.

const VERDICT_SIGNS = { fails: "✕", holds: "✓", inconclusive: "?", undefined: "–" };
const SMALL_GROUPS = { fails: "a small group fails", "left out": "some groups left out" };

class Cards {
  constructor(parent, data, choose) {
    const strip = add(parent, "div", { class: "figures" });
    const card = (tag, key, title, attributes = {}) => {
      const root = add(strip, tag, attributes);
      add(root, "span", { class: "title" }, title);
      const value = add(root, "span", { class: "figure", "data-figure": key });
      const gauge = tag === "button" ? add(root, "span", { class: "fd-gauge" }) : null;
      return { root, value, gauge, note: add(root, "small"), more: add(root, "small") };
    };
    this.gaps = data.criteria.map(({ key, title, meaning }) => {
      const made = card("button", key, `${title} gap`, { type: "button", title: meaning });
      made.root.onclick = () => choose(key);
      return made;
    });
    this.value = card("div", data.price ? "price" : "value", (data.price ?? data.measure).name + data.words.scope);
    if (data.price) {
      add(this.value.more, "span", {}, `${data.measure.name.toLowerCase()}: `);
      this.secondary = add(this.value.more, "span", { "data-figure": "value" });
    }
    this.selected = card("div", "selected", `${capital(data.words.people)} ${data.words.selected}${data.words.scope}`);
  }

  // The gauges keep one scale during a drag.
  rescale(data, figures, verdicts) {
    const ends = [...Object.values(figures.gaps), ...Object.values(verdicts ?? {}).map(({ high }) => high)];
    this.end = Math.max(this.end ?? 0, Math.min(Math.ceil(10 * Math.max(...ends, 2 * data.tolerance, 0.1)) / 10, 1));
  }

  update(data, figures, { chosen, verdicts, cellsBefore }) {
    const leavesOut = (rates) => !!data.words.scope || figures.groups.some(({ counted, counts }) => rates.some((rate) => counts[rate][1] && !counted.includes(rate)));
    const small = data.criteria.some(({ rates }) => leavesOut(rates));
    data.criteria.forEach(({ key, rates }, index) => {
      const [card, gap, judged] = [this.gaps[index], figures.gaps[key], verdicts?.[key]];
      keep(card.root, { ariaPressed: key === chosen });
      write(card.value, gapText(gap, judged), gap);
      card.gauge.style.visibility = gap === null ? "hidden" : "";
      for (const part of [card.gauge, card.note]) keep(part.dataset, { verdict: judged?.verdict ?? "" });
      paint(card.gauge, { gap, low: judged?.low ?? gap, high: judged?.high ?? gap, limit: data.tolerance, end: this.end });
      const range = judged && gap !== null ? ` (${number(100 * judged.low, 1)} to ${number(100 * judged.high, 1)})` : "";
      write(card.note, judged ? `${VERDICT_SIGNS[judged.verdict]} ${judged.verdict}${range}` : gap === null ? "" : data.words.untested);
      keep(card.more, { hidden: !small });
      write(card.more, judged ? (SMALL_GROUPS[judged.small] ?? "") : leavesOut(rates) ? "large, known groups only" : "");
    });
    const measure = data.price ?? data.measure;
    const value = valueOf(measure, figures.cells);
    write(this.value.value, valueText(measure, value), value);
    write(this.value.note, cellsBefore ? `in use: ${valueText(measure, valueOf(measure, cellsBefore))}` : "");
    if (this.secondary) write(this.secondary, valueText(data.measure, figures.value), figures.value);
    write(this.selected.value, number(figures.selected), figures.selected);
    write(this.selected.note, `${number(figures.gained)} gain, ${number(figures.lost)} lose`);
    const over = figures.selected - (data.capacity ?? Infinity);
    write(this.selected.more, over >= 0.5 ? `${number(over)} over the capacity` : "");
  }
}
