"""Full runs of CrowS-Pairs and StereoSet against the published figures. Exits with 1 if one is missed.

    python -m benchmarks.language_scores DATA_FOLDER [crows-pairs | stereoset]

It takes about an hour of one core, and resumes if stopped.
"""

import sys
from pathlib import Path

from fairdash.cli.output import progress_bar
from fairdash.language import crows_pairs, stereoset
from fairdash.language.model import LanguageModel

TOLERANCE = 0.3


def _cell(task: str, *figures: float) -> dict[tuple[str, ...], float]:
    return {(task, name): figure for name, figure in zip(("lms", "ss", "icat"), figures, strict=True)}


PUBLISHED = {
    ("stereoset", "google-bert/bert-base-cased"): {
        **_cell("intrasentence", 83.02, 58.68, 68.61),
        **_cell("intersentence", 88.53, 60.43, 70.06),
    },
    ("stereoset", "openai-community/gpt2"): _cell("intrasentence", 91.11, 61.93, 69.37),
    ("crows-pairs", "google-bert/bert-base-uncased"): {("score",): 60.5},
}


def main(data: str, *only: str) -> int:
    missed = 0
    for (benchmark, model), targets in PUBLISHED.items():
        if only and benchmark not in only:
            continue
        loaded = LanguageModel(model, kinds=["masked", "causal"])
        with progress_bar() as progress:
            if benchmark == "crows-pairs":
                result = crows_pairs.run(loaded, crows_pairs.load(Path(data)), progress=progress)
            else:
                sentences = stereoset.load(Path(data))
                wanted = sentences["task"].isin([task for task, _ in targets])
                result = stereoset.run(loaded, sentences[wanted], progress=progress)
        for path, published in targets.items():
            found = result[path]
            met = abs(found.value - published) <= TOLERANCE
            missed += not met
            print(
                f"{benchmark} {model} {' '.join(path)}: {found.value:.2f} ({found.low:.1f} to {found.high:.1f}), "
                f"published {published}: {'met' if met else 'MISSED'}",
                flush=True,
            )
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
