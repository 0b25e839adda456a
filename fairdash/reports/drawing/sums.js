// The arithmetic of the drag control, on a scene as scene.py describes it. Amounts come in pairs, by outcome.

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const both = ([negative, positive]) => negative + positive;
const share = (part, whole) => (whole > 0 ? Math.min(part / whole, 1) : null);
const ascending = (a, b) => (a < b ? -1 : +(a > b));

// A group's stops are the scene's grid and its own thresholds, in the order of its counts.
function withStops(data, group) {
  const cuts = [...data.grid, ...group.extra].map(Number).sort(ascending);
  const heads = group.heads ?? group.people[0].map((people, stop) => people + group.people[1][stop]);
  const stops = new Map(cuts.map((cut, stop) => [cut, stop]));
  const qualified = group.qualified ?? group.people[data.adverse ? 0 : 1];
  return { ...group, weight: group.weight ?? group.people, heads, qualified, cuts, stops };
}

// A rule is a list of thresholds, each with its chance. This gives each choice's share of `amounts`.
const choices = (group, rule, amounts) =>
  rule.map(([threshold, chance]) => ({ chance, amount: amounts[group.stops.get(Number(threshold))] }));

const expected = (group, rule, amounts) =>
  sum(choices(group, rule, amounts).map(({ chance, amount }) => chance * amount));

function countsUnder(group, rule) {
  const selected = (pair) => pair.map((amounts) => expected(group, rule, amounts));
  const all = (pair) => pair.map((amounts) => amounts[0]);
  const decided = group.decided && [group.decided.people, group.decided.weight].flatMap((amounts) => [expected(group, rule, amounts), amounts[0]]);
  return { people: selected(group.people), of: all(group.people), weight: selected(group.weight), total: all(group.weight), decided };
}

// People are ranked by score, so a threshold selects the first so many of them.
function newlySelected(before, after) {
  const ranks = [0, ...[...before, ...after].map(({ amount }) => amount)].sort(ascending);
  const chance = (rule, rank) => sum(rule.map((choice) => (choice.amount > rank ? choice.chance : 0)));
  const rise = (rank) => Math.max(chance(after, rank) - chance(before, rank), 0);
  return sum(ranks.slice(1).map((next, index) => (next - ranks[index]) * rise(ranks[index])));
}

function gainedAndLost(data, group, rule, amounts) {
  const [before, after] = [group.baseline, rule].map((one) => choices(group, one, amounts));
  const moves = [newlySelected(before, after), newlySelected(after, before)];
  return data.adverse ? moves.reverse() : moves;
}

// Ranks say nothing of who gains if the baseline reads other scores.
function headCounts(data, group, rule) {
  const selected = expected(group, rule, group.heads);
  if (!group.baseline) return { selected, gained: NaN, lost: NaN };
  const [gained, lost] = gainedAndLost(data, group, rule, group.heads);
  const [gainedQualified, lostQualified] = gainedAndLost(data, group, rule, group.qualified);
  return { selected, gained, lost, gainedQualified, lostQualified };
}

// `cells[outcome][decision]` is the weight of people with that outcome and decision.
function valueOf(measure, cells) {
  const worth = cells.flatMap((row, outcome) => row.map((weight, decision) => weight * measure.worth[outcome][decision]));
  return (100 * sum(worth)) / sum(measure.ofPositives ? cells[1] : cells.flat());
}

// Without outcomes, a decision is held against the baseline's: by weight where ranks tell, and else by head.
function cellsOf(data, group, rule, { weight, total }, { gained, lost }) {
  if (data.labelled) return [0, 1].map((outcome) => [total[outcome] - weight[outcome], weight[outcome]]);
  const ranked = rule && group.baseline;
  const changed = ranked ? sum(gainedAndLost(data, group, rule, group.weight[0])) : gained + lost;
  return [[(ranked ? group.weight[0] : group.heads)[0] - changed, changed], [0, 0]];
}

// `known` holds what the stops cannot give: counts of held-out people, or of another model's decisions.
function groupFigures(data, group, rule, known = {}) {
  const counts = known.counts ?? countsUnder(group, rule);
  const heads = known.heads ?? headCounts(data, group, rule);
  const { people, of, weight = people, total = of } = counts;
  // Selection counts the people with no outcome too.
  const [selected, everyone, selectedWeight, totalWeight] = counts.decided ?? [people, of, weight, total].map(both);
  return {
    selection_rate: share(selectedWeight, totalWeight),
    true_positive_rate: share(weight[1], total[1]),
    false_positive_rate: share(weight[0], total[0]),
    counts: {
      selection_rate: [selected, everyone],
      true_positive_rate: [people[1], of[1]],
      false_positive_rate: [people[0], of[0]],
    },
    counted: group.counted,
    cells: cellsOf(data, group, rule, { weight, total }, heads),
    ...heads,
  };
}

function gapOf(groups, rates) {
  const compared = (rate) => groups.filter((one) => one.counted.includes(rate) && one[rate] !== null);
  const spreads = rates
    .map((rate) => compared(rate).map((group) => group[rate]))
    .filter((values) => values.length > 1)
    .map((values) => Math.max(...values) - Math.min(...values));
  return spreads.length ? Math.max(...spreads) : null;
}

// Only Python can tell whether a small group clearly fails, so the gap that comes with a verdict is the one shown.
function overallFigures(data, groups, { verdicts, cells: judged }) {
  const total = (pick) => sum(groups.map(pick));
  const gaps = Object.fromEntries(data.criteria.map(({ key, rates }) => [key, gapOf(groups, rates)]));
  const cells = judged ?? [0, 1].map((outcome) => [0, 1].map((decision) => total((group) => group.cells[outcome][decision])));
  return {
    gaps: verdicts ? Object.fromEntries(data.criteria.map(({ key }) => [key, verdicts[key]?.gap ?? null])) : gaps,
    largeGaps: gaps,
    cells,
    value: valueOf(data.measure, cells),
    selected: total((group) => group.selected),
    gained: total((group) => group.gained),
    lost: total((group) => group.lost),
  };
}

// Every figure of a view: rules for the groups, with whatever is known beyond the stops.
function figuresOf(data, view) {
  const { rules, known } = view;
  const groups = data.groups.map((group, index) => groupFigures(data, group, rules?.[index], known?.[index]));
  return { groups, ...overallFigures(data, groups, view) };
}
