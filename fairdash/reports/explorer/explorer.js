// The explorer's page: the host of the drag control, with the options, who pays and the costs around it.

const byId = (id) => document.getElementById(id);

// As Measure.of in Python.
function measureOf(costs, profit) {
  const earns = costs.true_positive_value || costs.true_negative_value;
  if (!earns && costs.false_positive_cost === costs.false_negative_cost) {
    return { name: "Accuracy", worth: [[1, 0], [0, 1]], digits: 1, unit: "%" };
  }
  const worth = [[costs.true_negative_value, -costs.false_positive_cost], [-costs.false_negative_cost, costs.true_positive_value]];
  return { name: profit, worth, digits: Math.max(...Object.values(costs)) >= 100 ? 0 : 2, unit: "" };
}

class Explorer {
  constructor(file, followed) {
    const stopVerdicts = new Map(file.stopVerdicts.map(([cut, verdicts]) => [Number(cut), verdicts]));
    Object.assign(this, { file, scene: { ...file.scene, stopVerdicts, simple: !file.exercise } });
    this.chips = file.options.map((option) => {
      const chip = add(byId("choices"), "button", { type: "button", class: option.kind, title: option.meaning });
      add(chip, "b", {}, option.title);
      add(chip, "small", {}, option.name);
      chip.lines = add(chip, "span");
      chip.onclick = () => this.choose(option);
      return chip;
    });
    this.payers = this.buildPayers();
    this.control = new Control(byId("control"), (figures, view) => {
      this.follow(figures, view);
      followed(figures, view);
    });
    if (byId("costs")) byId("costs").oninput = () => this.changeCosts();
    this.choose(file.options[0]);
  }

  choose(option) {
    Object.assign(this, { option, view: option.view });
    this.draw();
  }

  draw() {
    this.control.receive({ ...this.scene, view: this.view }, (event, detail) => this[event](detail));
    this.drawCards();
    this.drawOptions();
  }

  // Each option's benefit, price and catch, on the people whom all options share.
  drawCards() {
    const { data, chosen } = this.control;
    const measure = data.price ?? data.measure;
    const told = this.file.options.map(({ view, compared }) => {
      const figures = figuresOf(data, { ...view, ...compared });
      const about = compared.approximate.length ? "about " : "";
      const gap = gapText(figures.gaps[chosen], compared.verdicts[chosen]);
      return { figures, about, gap, value: about + valueText(measure, valueOf(measure, figures.cells)) };
    });
    this.chips.forEach(({ lines }, index) => {
      const [{ figures, about, gap, value }, [today]] = [told[index], told];
      const price = `${measure.name}${data.words.scope}: ${value}`;
      const texts = !index ? { Gap: `${gap}.`, Result: `${price}.` } : {
        Benefit: `A gap of ${gap}, against ${today.gap}; ${about}${number(figures.gained)} gain.`,
        Price: `${price}, against ${today.value}; ${about}${number(figures.lost)} lose.`,
        Catch: this.file.options[index].catch,
      };
      lines.replaceChildren();
      for (const [name, text] of Object.entries(texts)) add(add(lines, "span"), "b", {}, `${name} `).after(text);
    });
  }

  chosen({ criterion }) {
    this.scene.criterion = criterion;
    this.draw();
  }

  // The file has counts only at its stops, so a typed threshold goes to the next one.
  moved({ thresholds }) {
    const { control } = this;
    const rules = control.data.groups.map((_, index) => {
      const cuts = control.cutsOf(index);
      return index in thresholds ? [[cuts[firstFrom(cuts, Number(thresholds[index]))], 1]] : control.rule(index);
    });
    const [baseline] = this.file.options;
    const text = (all) => `${all.flat(2).map(Number)}`;
    control.moved.clear();
    if (text(rules) === text(baseline.view.rules)) return this.choose(baseline);
    this.option = null;
    this.view = { rules, verdicts: this.scene.stopVerdicts.get(sharedCut(rules)) };
    this.draw();
  }

  changeCosts() {
    const inputs = [...byId("costs").querySelectorAll("input")];
    if (!inputs.every((input) => input.validity.valid) || !inputs.some((input) => input.valueAsNumber)) {
      return write(byId("costs-note"), "Each amount must be 0 or more, and at least one above 0. The figures still use the last valid ones.", true);
    }
    const { curve, measure: saved, price } = this.file.scene;
    const measure = measureOf(Object.fromEntries(inputs.map((input) => [input.name, input.valueAsNumber])), this.file.profit);
    const changed = `${measure.worth}` !== `${saved.worth}`;
    Object.assign(this.scene, { measure, price: changed ? null : price, curve: changed ? { ...curve, lines: {} } : curve });
    const stale = "Every figure now uses your amounts. The options keep the thresholds found for the first ones, so you may do better by hand.";
    write(byId("costs-note"), changed ? stale : "", changed);
    this.draw();
  }

  follow(figures, view) {
    const { file, scene } = this;
    const option = view === this.view ? this.option : null;
    this.chips.forEach((chip, index) => keep(chip, { ariaPressed: file.options[index] === option }));
    write(byId("meaning"), option ? `${option.meaning} ${option.basis}${this.beforeText(option)}` : file.byHand);
    const byGroup = view.rules && new Set(view.rules.map((rule) => `${rule}`.split(",").map(Number).join())).size > 1;
    const everyone = sum(this.control.data.groups.map(({ heads }) => heads[0]));
    const alike = figures.selected < 0.5 || figures.selected > everyone - 0.5;
    const approximate = option?.approximate ?? this.approximateUnder(view.rules);
    this.control.rows.forEach(({ input }, index) => keep(input.parentNode.dataset, { approximate: approximate.includes(scene.groups[index].name) }));
    const where = approximate.length === scene.groups.length ? "every group" : approximate.join(", ");
    write(byId("approximate"), approximate.length ? `≈ Approximate for ${where}: ${file.approximate}` : "");
    const cautions = [...(option?.cautions ?? []), ...(alike ? [file.allAlike] : []), ...(byGroup ? [file.legal] : [])];
    if (`${cautions}` !== this.cautions) {
      byId("cautions").replaceChildren();
      for (const text of cautions) add(byId("cautions"), "p", { class: "caution" }, text);
    }
    this.cautions = `${cautions}`;

    const { people, selected } = scene.words;
    const [more, fewer] = [`newly ${selected}`, `no longer ${selected}`];
    const [gain, loss] = scene.adverse ? [fewer, more] : [more, fewer];
    const effect = `Compared with the system in use, ${number(figures.gained)} ${people} gain (${gain}) and ${number(figures.lost)} lose (${loss})${scene.words.scope}.`;
    const none = approximate.length ? "Too few decisions change to be shown." : "Nobody's decision changes.";
    const still = "Nobody's decision changes yet. Pick an option, or drag a threshold.";
    write(byId("effect"), figures.gained + figures.lost > 0 ? effect : option === file.options[0] ? still : none);
    const most = Math.max(...figures.groups.flatMap(({ gained, lost }) => [gained, lost]), 1);
    figures.groups.forEach((group, index) => {
      for (const [side, { bar, figure, note }] of Object.entries(this.payers[index])) {
        const qualified = group[`${side}Qualified`];
        bar.style.width = `${(100 * group[side]) / most}%`;
        write(figure, number(group[side]), group[side]);
        write(note, scene.labelled && group[side] >= 0.5 ? ` (${number(qualified)} ${scene.words.qualified})` : "", qualified);
      }
    });
  }

  // The names of the groups with a threshold in one of their approximate ranges.
  approximateUnder(rules) {
    const within = (cut, [low, high]) => Number(low) <= Number(cut) && Number(cut) <= Number(high);
    const isApproximate = (group, index) => rules[index].some(([cut]) => group.approximate.some((range) => within(cut, range)));
    return this.scene.groups.filter(isApproximate).map(({ name }) => name);
  }

  buildPayers() {
    const table = add(byId("payers"), "table");
    const head = add(add(table, "thead"), "tr");
    for (const title of ["Group", "Lose", "Gain"]) add(head, "th", { scope: "col" }, title);
    const body = add(table, "tbody");
    return this.scene.groups.map((group) => {
      const row = add(body, "tr");
      paint(row, { ink: group.colour });
      add(row, "th", { scope: "row" }, group.name);
      const side = (name) => {
        const cell = add(row, "td", { class: name });
        const bar = add(cell, "div");
        const words = add(cell, "p");
        return [name, { bar, figure: add(words, "b", { "data-figure": name }), note: add(words, "small", { "data-figure": `${name}Qualified` }) }];
      };
      return Object.fromEntries(["lost", "gained"].map(side));
    });
  }

  drawOptions() {
    const [place, { data, chosen, cards }] = [byId("options"), this.control];
    if (!place) return;
    place.replaceChildren();
    const table = add(place, "table");
    const head = add(add(table, "thead"), "tr");
    const criterion = data.criteria.find(({ key }) => key === chosen);
    const measure = data.price ?? data.measure;
    const totals = [measure.name, capital(data.words.selected)].map((title) => title + data.words.scope);
    const titles = ["Option", `${criterion.title} gap`, "Verdict", ...totals, "Gain", "Lose", "Uses the attribute"];
    for (const title of titles) add(head, "th", { scope: "col" }, title);
    const body = add(table, "tbody");
    const highs = this.file.options.map(({ compared }) => compared.verdicts[chosen]?.high ?? 0);
    for (const option of this.file.options) {
      const [figures, judged] = [figuresOf(data, { ...option.view, ...option.compared }), option.compared.verdicts[chosen]];
      const row = add(body, "tr", { "aria-current": option === this.option });
      add(row, "th", { scope: "row", "data-approximate": option.compared.approximate.length > 0 }, option.name);
      const [cell, gap] = [add(row, "td"), figures.gaps[chosen]];
      add(cell, "span", {}, gapText(gap, judged));
      if (gap !== null) paint(add(cell, "span", { class: "fd-gauge" }), { gap, low: judged.low, high: judged.high, limit: data.tolerance, end: Math.max(cards.end, ...highs) });
      add(row, "td", {}, judged ? `${VERDICT_SIGNS[judged.verdict]}\u00a0${judged.verdict}` : "");
      add(row, "td", {}, valueText(measure, valueOf(measure, figures.cells)));
      const over = figures.selected - (data.capacity ?? Infinity);
      add(row, "td", {}, number(figures.selected) + (over >= 0.5 ? ` (${number(over)} over the capacity)` : ""));
      for (const people of [figures.gained, figures.lost]) add(row, "td", {}, number(people));
      add(row, "td", {}, option.use);
      [...row.children].forEach((one, column) => (one.dataset.title = titles[column]));
    }
    add(place, "p", {}, this.file.comparedOn);
  }

  // An option that is measured on other people can be set only against the baseline on those.
  beforeText({ apart, view: { before } }) {
    if (!apart) return "";
    const { criteria, labelled, words } = this.scene;
    const measure = this.scene.price ?? this.scene.measure;
    const { key, title } = criteria.find((one) => one.key === this.scene.criterion);
    const judged = this.file.options[0].compared.verdicts[key];
    const value = labelled ? `. ${measure.name}${words.scope}: ${valueText(measure, valueOf(measure, before.cells))}` : "";
    return ` For them, the gap of the system in use in ${title.toLowerCase()} is ${gapText(judged?.gap ?? null, judged)}${value}.`;
  }
}

function start() {
  const file = JSON.parse(byId("data").textContent);
  const exercise = file.exercise && new Exercise(byId("exercise"), file.exercise, file.scene);
  new Explorer(file, (figures, view) => exercise?.follow(figures, view));
}
