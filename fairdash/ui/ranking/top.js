// A slider for K, over each group's share of the top K. The figures follow the pointer without the server.

const SETTLE_MS = 250;

export default function ({ data, parentElement, setTriggerValue }) {
  const root = (parentElement.root ??= add(parentElement, "div", { class: "top" }));
  if (!root.slider) {
    const label = add(root, "label");
    root.caption = add(label, "b");
    root.slider = add(label, "input", { type: "range", min: 0, "aria-label": "How many are taken from the top" });
    root.table = add(add(root, "div", { class: "scroll" }), "table");
    root.legend = add(root, "small");
  }
  const { slider, table } = root;
  const layout = JSON.stringify([data.top, data.tops]);
  if (layout !== root.layout && !root.moving) {
    slider.max = data.tops.length - 1;
    slider.value = data.tops.indexOf(data.top);
    root.layout = layout;
  }

  function draw() {
    const at = Math.min(slider.valueAsNumber, data.tops.length - 1);
    const top = number(data.tops[at]);
    slider.ariaValueText = `Top ${top}`;
    write(root.caption, `Top ${top}`);
    table.replaceChildren();
    const head = add(table, "tr");
    for (const title of ["Group", `Share of the top ${top}`, "", "Share of the pool", "People in it", "Gain or lose"]) {
      add(head, "th", { scope: "col" }, title);
    }
    for (const group of data.groups) {
      const row = add(table, "tr");
      const moved = group.people[at] - group.inUse;
      add(row, "th", { scope: "row" }, group.name);
      paint(add(add(row, "td", { class: "picture" }), "div"), { ink: group.colour, share: group.share[at] ?? 0, pool: group.pool });
      add(row, "td", { "data-figure": "share" }, percent(group.share[at]));
      add(row, "td", {}, percent(group.pool));
      add(row, "td", { "data-figure": "people" }, number(group.people[at]));
      add(row, "td", {}, Math.abs(moved) < 0.5 ? "none" : `${number(Math.abs(moved))} ${moved > 0 !== data.adverse ? "gain" : "lose"}`);
    }
  }

  slider.oninput = () => ((root.moving = true), clearTimeout(root.pause), draw());
  slider.onchange = () => {
    root.pause = setTimeout(() => {
      root.moving = false;
      setTriggerValue("moved", data.tops[slider.valueAsNumber]);
    }, SETTLE_MS);
  };
  write(root.legend, data.legend);
  draw();
}
