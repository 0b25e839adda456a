"""Analyses for the tests of reports."""

from dataclasses import replace

import numpy as np
import pandas as pd

from fairdash.analysis.analysis import analyse
from fairdash.analysis.source import Source
from fairdash.data.demos import DEMOS
from fairdash.policy import Rule, ThresholdPolicy
from fairdash.settings import Settings

ODD_NAMES = ("<script>alert(1)</script>", "=1+1", "**a|b** $x$ [c](d)", "1. `e`")


def compas(**changes):
    return analyse(Source.of_demo("compas"), replace(DEMOS["compas"].settings, **changes))


def odd_names():
    """Groups named like code. Every row has a value that no report may hold."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "<i>g</i>": np.repeat(ODD_NAMES, 50),
            "y": random.integers(2, size=200),
            "s": random.random(200),
            "person": [f"secret-{number}" for number in range(200)],
        }
    )
    return analyse(Source("<b>odd</b>.csv", frame), Settings(protected=("<i>g</i>",), label="y", score="s"))


def policy(analysis, thresholds, **flags):
    """The groups take these thresholds in turn."""
    keys = analysis.tally.keys
    return ThresholdPolicy(
        tuple((key, Rule((thresholds[at % len(thresholds)],))) for at, key in enumerate(keys)), **flags
    )


def pinned(analysis, policies):
    for name, one in policies.items():
        analysis = analysis.pinning(analysis.rethresholded(one).named(name))
    return analysis
