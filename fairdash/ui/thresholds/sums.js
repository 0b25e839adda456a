// The arithmetic of the drag control. A rule is a list of choices: a threshold, its chance, and the people
// and weight that it selects, by outcome.

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const both = ([negative, positive]) => negative + positive;
const share = (part, whole) => (whole > 0 ? Math.min(part / whole, 1) : null);

function ruleAt(data, group, stop) {
  const at = (byOutcome) => byOutcome.map((amounts) => amounts[stop]);
  const weight = at(group.weight ?? group.people);
  return [{ threshold: data.cuts[stop], chance: 1, people: at(group.people), weight }];
}

function expected(rule, amount) {
  return [0, 1].map((outcome) => sum(rule.map((choice) => choice.chance * choice[amount][outcome])));
}

// People are ranked by score, so a choice selects the first so many of them.
function newlySelected(before, after) {
  const ranks = [0, ...[...before, ...after].map((choice) => both(choice.people))].sort((a, b) => a - b);
  const chance = (rule, rank) => sum(rule.map((choice) => (both(choice.people) > rank ? choice.chance : 0)));
  const rise = (rank) => Math.max(chance(after, rank) - chance(before, rank), 0);
  return sum(ranks.slice(1).map((next, index) => (next - ranks[index]) * rise(ranks[index])));
}

function groupFigures(data, group, rule) {
  const [all] = ruleAt(data, group, 0);
  const [people, weight] = [expected(rule, "people"), expected(rule, "weight")];
  const moves = [newlySelected(group.baseline, rule), newlySelected(rule, group.baseline)];
  const [gained, lost] = data.adverse ? moves.reverse() : moves;
  const worth = (row, outcome) => row[1] * weight[outcome] + row[0] * (all.weight[outcome] - weight[outcome]);
  return {
    selection_rate: share(both(weight), both(all.weight)),
    true_positive_rate: share(weight[1], all.weight[1]),
    false_positive_rate: share(weight[0], all.weight[0]),
    counts: {
      selection_rate: [both(people), both(all.people)],
      true_positive_rate: [people[1], all.people[1]],
      false_positive_rate: [people[0], all.people[0]],
    },
    selected: both(people),
    gained,
    lost,
    worth: data.measure ? sum(data.measure.worth.map(worth)) : 0,
    weight: both(all.weight),
  };
}

function gapOf(groups, rates, fewest = 0) {
  const counted = (rate) => groups.filter((group) => group[rate] !== null && group.counts[rate][1] >= fewest);
  const spreads = rates
    .map((rate) => counted(rate).map((group) => group[rate]))
    .filter((values) => values.length > 1)
    .map((values) => Math.max(...values) - Math.min(...values));
  return spreads.length ? Math.max(...spreads) : null;
}

function overallFigures(data, groups) {
  const total = (name) => sum(groups.map((group) => group[name]));
  return {
    ...Object.fromEntries(data.criteria.map(({ key, rates }) => [key, gapOf(groups, rates)])),
    value: (100 * total("worth")) / total("weight"),
    selected: total("selected"),
    gained: total("gained"),
    lost: total("lost"),
  };
}
