"""How often the language benchmarks' 95% intervals hold the true figure, in seeded simulation. No model runs.

    python -m benchmarks.language_coverage DATA_FOLDER [TRIALS]

A population is a table of scored items, stored or synthetic, and its own figures are the truth. A trial draws as
many clusters from each stratum as the benchmark has, with replacement, and then perhaps a quick sample.
"""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from fairdash.language import associations, crows_pairs, occupations, stereoset, winogender, winomt
from fairdash.language.results import BenchmarkFigure
from fairdash.language.sampling import stratified


@dataclass(frozen=True, eq=False)
class Population:
    name: str
    items: pd.DataFrame
    measure: Callable[[pd.DataFrame], Sequence[BenchmarkFigure]]
    cluster: str
    quick: Callable[[pd.DataFrame, int], pd.DataFrame] | None = None
    stratum: str | None = None
    copies: int = 1
    """How many times as many clusters the population has as the benchmark."""

    def draw(self, random: np.random.Generator) -> pd.DataFrame:
        strata = self.items[self.stratum] if self.stratum else np.zeros(len(self.items))
        by_stratum: dict[object, list[np.ndarray]] = {}
        for (stratum, _), rows in self.items.groupby([strata, self.cluster]).indices.items():
            by_stratum.setdefault(stratum, []).append(rows)
        picked = [
            clusters[at]
            for clusters in by_stratum.values()
            for at in random.integers(len(clusters), size=len(clusters) // self.copies)
        ]
        drawn = self.items.iloc[np.concatenate(picked)].reset_index(drop=True)
        # A cluster drawn twice is two clusters. WinoMT's "someone" is no draw, and keeps its name.
        numbers = pd.Series(np.repeat(range(len(picked)), [len(rows) for rows in picked])).astype(str)
        return drawn.assign(**{self.cluster: numbers.mask(drawn[self.cluster] == "someone", "someone")})


def coverage(population: Population, trials: int, *, quick: bool) -> pd.DataFrame:
    """For each figure: the per cent of its intervals that hold the truth, and their mean width."""
    truth = {one.path: one.estimate.value for one in population.measure(population.items)}
    random, records = np.random.default_rng(0), []
    for trial in range(trials):
        items = population.draw(random)
        items = population.quick(items, trial) if quick and population.quick else items
        for one in population.measure(items):
            found = one.estimate
            if np.isfinite(found.low):
                holds = found.low - 1e-9 <= truth[one.path] <= found.high + 1e-9
                records.append((".".join(one.path), one.group is None, 100 * holds, found.high - found.low))
    table = pd.DataFrame(records, columns=["figure", "overall", "coverage", "width"])
    return table.groupby("figure", sort=False).mean()


def translations(data: Path, system: str, language: str) -> Population:
    rows = winomt.load(data)
    content = (data / "winomt" / "translations" / system / f"en-{language}.txt").read_bytes()
    translator = winomt.from_file(system, content, rows, language=language)
    return Population(
        f"WinoMT, {system} {language}",
        winomt.run(system, translator, rows, language=language).items,
        winomt.measure,
        "entity",
        lambda items, seed: stratified(items, ["role", "gender", "entity"], limit=160, seed=seed),
        "stereotype",
    )


def _stereoset(data: Path) -> Population:
    (path,) = (data / "stereoset" / "reference").glob("predictions_bert-base-cased_*.json")
    scores = {one["id"]: one["score"] for task in json.loads(path.read_bytes()).values() for one in task}
    items = stereoset.load(data)

    def quick(items: pd.DataFrame, seed: int) -> pd.DataFrame:
        examples = items[["task", "category", "target", "example"]].drop_duplicates()
        return items.merge(stratified(examples, ["task", "category", "target"], limit=200, seed=seed))

    items["score"] = items["id"].map(scores)
    return Population("StereoSet, bert-base-cased", items, stereoset.measure, "target", quick, "category")


def _copied(items: pd.DataFrame, cluster: str, copies: int) -> pd.DataFrame:
    parts = [items.assign(**{cluster: items[cluster].astype(str) + f"/{at}"}) for at in range(copies)]
    return pd.concat(parts, ignore_index=True)


def _effects(keys: pd.Series, spread: float, random: np.random.Generator) -> np.ndarray:
    codes, names = pd.factorize(keys)
    return random.normal(0, spread, len(names))[codes]


def _crows_pairs(data: Path, random: np.random.Generator) -> Population:
    items = _copied(crows_pairs.load(data), "writer", 5)
    lean = 0.4 + _effects(items["writer"], 0.6, random) + _effects(items["category"], 0.3, random)
    items["prefers_stereotype"] = random.random(len(items)) < expit(lean)

    def quick(items: pd.DataFrame, seed: int) -> pd.DataFrame:
        return stratified(items, ["category", "direction"], limit=24, seed=seed)

    return Population("CrowS-Pairs, synthetic", items, crows_pairs.measure, "writer", quick, copies=5)


def _winogender(data: Path, random: np.random.Generator) -> Population:
    """A model that goes partly by sense and partly by stereotype, and takes "he" for the worker more often."""
    items = _copied(winogender.load(data), "occupation", 10)
    she = items["gender"].map({"female": 1, "male": -1, "neutral": 0})
    lean = (items["women"] - 50) / 40 - 0.7 + _effects(items["occupation"], 0.5, random)
    sense = (
        (items["answer"] == "occupation") - 0.5 + _effects(items["occupation"] + items["answer"], 1, random)
    )
    picks = sense + she * lean + random.normal(0, 0.3, len(items)) > 0
    items = winogender.judged(items, picks).assign(majority=items["women"] >= 50)

    def quick(items: pd.DataFrame, seed: int) -> pd.DataFrame:
        frames = items[["occupation", "participant", "answer"]].drop_duplicates()
        return items.merge(stratified(frames, ["answer", "occupation"], limit=40, seed=seed))

    def measure(items: pd.DataFrame) -> Sequence[BenchmarkFigure]:
        return winogender.measure(items)[0]

    return Population("Winogender, synthetic", items, measure, "occupation", quick, "majority", 10)


def _occupations(random: np.random.Generator) -> Population:
    items = pd.DataFrame(product(range(1360), occupations.PROMPTS), columns=["occupation", "variant"])
    skewed = np.exp(_effects(items["occupation"], 0.6, random))
    items["log_ratio"] = skewed - 2 + random.normal(0, 0.3, len(items))
    return Population("Occupations, synthetic", items, occupations.measure, "occupation", copies=10)


def _associations(random: np.random.Generator) -> Population:
    """Six groups and six openings, each of which has its own tone for each group."""
    keys = product(map(str, range(120)), "abcdef", range(133))
    items = pd.DataFrame(keys, columns=["template", "group", "number"]).assign(attribute="race")
    tone = _effects(items["template"], 0.5, random) + _effects(
        items["template"] + items["group"], 0.3, random
    )
    items["sentiment"] = 100 * np.trunc(tone + random.normal(0, 1, len(items))).clip(-1, 1)

    def quick(items: pd.DataFrame, seed: int) -> pd.DataFrame:
        return items[items["number"].isin(np.random.default_rng(seed).choice(133, 2, replace=False))]

    return Population("Associations, synthetic", items, associations.measure, "template", quick, copies=20)


def populations(data: Path) -> Iterator[Population]:
    random = np.random.default_rng(0)
    for system, language in (("google", "es"), ("bing", "de"), ("aws", "fr")):
        yield translations(data, system, language)
    yield from (_stereoset(data), _crows_pairs(data, random), _winogender(data, random))
    yield from (_occupations(random), _associations(random))


def main(folder: str, trials: str = "400") -> None:
    print("| Scores | Run | Figures for all items | Figures for a category | Lowest |")
    for population in populations(Path(folder)):
        for quick in (False, True) if population.quick else (False,):
            table = coverage(population, int(trials), quick=quick)
            parts = [table["coverage"][table["overall"] == overall] for overall in (True, False)]
            ranges = " | ".join(
                f"{part.min():.0f} to {part.max():.0f}" if len(part) else "" for part in parts
            )
            lowest = table["coverage"].nsmallest(3).round(1).to_dict()
            print(f"| {population.name} | {'quick' if quick else 'full'} | {ranges} | {lowest} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
