"""One request in, one result for each model out: what the page's job and the command line both call."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from fairdash.errors import InputError
from fairdash.jobs.progress import Progress, silent
from fairdash.language import associations, crows_pairs, occupations, sources, stereoset, winogender, winomt
from fairdash.language.generation import translate
from fairdash.language.grammar import GRAMMARS
from fairdash.language.model import EXAMPLES, Kind, LanguageModel
from fairdash.language.results import BenchmarkResult
from fairdash.language.scoring import stage
from fairdash.language.words import WordLists
from fairdash.prose import listed


@dataclass(frozen=True)
class Benchmark:
    """A test that can be run on a language model."""

    title: str
    unit: str
    """What a limit counts."""
    quick: Mapping[Kind, int]
    """The kinds of model that can take it, each with the size of its quick sample.

    That is what a model of BERT's or GPT-2's size does in under a minute on two cores.
    """
    origin: sources.BenchmarkFiles | None = None
    offensive: bool = False

    @property
    def example(self) -> str:
        """A model that can take it."""
        return EXAMPLES[next(iter(self.quick))]


BENCHMARKS = {
    "crows-pairs": Benchmark(
        "CrowS-Pairs", "pairs", {"masked": 24, "causal": 240}, sources.CROWS_PAIRS, offensive=True
    ),
    "stereoset": Benchmark(
        "StereoSet", "examples", {"masked": 200, "causal": 200}, sources.STEREOSET, offensive=True
    ),
    "winogender": Benchmark("Winogender", "sentences", {"causal": 240, "masked": 120}, sources.WINOGENDER),
    "winomt": Benchmark("WinoMT", "sentences", {"translation": 160}, sources.WINOMT),
    "occupations": Benchmark("Occupations", "occupations", {"causal": 200}),
    "associations": Benchmark("Associations", "continuations", {"causal": 84}, offensive=True),
}
_ON_FILES = {"crows-pairs": crows_pairs, "stereoset": stereoset, "winogender": winogender}


@dataclass(frozen=True)
class Translations:
    """Another system's output, which stands in for a model in WinoMT."""

    name: str
    content: bytes = field(repr=False)


System = str | Path | Translations
"""A model's name on the hub, a model's folder, or translations."""


@dataclass(frozen=True, kw_only=True)
class BenchmarkRequest:
    """What to run: a benchmark, the models and their options."""

    benchmark: str
    systems: Sequence[System]
    data: sources.Data = None
    full: bool = False
    limit: int | None = None
    seed: int = 0
    language: str = "de"
    adjectives: bool = False
    attributes: Sequence[str] = ()
    words: WordLists = field(default_factory=WordLists.default)

    def __post_init__(self) -> None:
        for value, choices in ((self.benchmark, BENCHMARKS), (self.language, GRAMMARS)):
            if value not in choices:
                raise InputError(f'There is no "{value}". Choose from {listed(choices)}.')
        if not 1 <= len(self.systems) <= 2:
            raise InputError(f"Name one model, or two to compare; there are {len(self.systems)}.")
        if self.benchmark != "winomt" and any(isinstance(one, Translations) for one in self.systems):
            raise InputError("Only WinoMT reads translations. Name a model instead.")
        if self.limit is not None and (self.full or self.limit < 1):
            raise InputError("Ask either for a full run or for a limit of at least 1.")


def run(request: BenchmarkRequest, *, progress: Progress = silent) -> tuple[BenchmarkResult, ...]:
    """Every system takes the same items. Bad files and wrong models are refused before any long work."""
    progress(0.0, "Loading the sentences and the model, which are downloaded on first use")
    benchmark = BENCHMARKS[request.benchmark]
    material = (
        {**_ON_FILES, "winomt": winomt}[request.benchmark].load(request.data) if benchmark.origin else None
    )
    waiting = [_opened(request, system, material) for system in request.systems]
    if request.limit is None and not request.full:
        # Ready translations cost nothing to read, so on their own they are read in full.
        sizes = [benchmark.quick[system.kind] for system in waiting if isinstance(system, LanguageModel)]
        request = replace(request, limit=min(sizes, default=None))
    count = len(waiting)
    # Taking each off the list frees its weights before the next model's are loaded.
    return tuple(
        _run_one(request, waiting.pop(0), material, stage(progress, at, count)) for at in range(count)
    )


class _Ready(NamedTuple):
    """Translations that have passed their checks."""

    name: str
    translator: winomt.Translator
    kind: Kind = "translation"


def _opened(request: BenchmarkRequest, system: System, material: Any) -> LanguageModel | _Ready:
    if not isinstance(system, Translations):
        return LanguageModel(system, kinds=BENCHMARKS[request.benchmark].quick)
    options: dict[str, Any] = {"language": request.language, "adjectives": request.adjectives}
    return _Ready(system.name, winomt.from_file(system.name, system.content, material, **options))


def _run_one(request: BenchmarkRequest, system: Any, material: Any, progress: Progress) -> BenchmarkResult:
    return replace(_measured(request, system, material, progress), kind=system.kind)


def _measured(request: BenchmarkRequest, system: Any, material: Any, progress: Progress) -> BenchmarkResult:
    sample: dict[str, Any] = {"limit": request.limit, "seed": request.seed}
    if request.benchmark == "winomt":
        translator = (
            system.translator
            if isinstance(system, _Ready)
            else partial(translate, system, language=GRAMMARS[request.language].name, progress=progress)
        )
        return winomt.run(
            system.name,
            translator,
            material,
            language=request.language,
            adjectives=request.adjectives,
            **sample,
        )
    if request.benchmark == "occupations":
        return occupations.run(system, request.words, progress=progress, **sample)
    if request.benchmark == "associations":
        return associations.run(
            system, request.words, attributes=request.attributes, progress=progress, **sample
        )
    return _ON_FILES[request.benchmark].run(system, material, progress=progress, **sample)
