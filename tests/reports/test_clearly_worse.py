import numpy as np
import pandas as pd

from fairdash.analysis.candidate import ScoreColumn
from fairdash.analysis.comparison import compare
from fairdash.api.audit import analysis_of
from fairdash.criteria import Criterion
from fairdash.reports.alternatives import finding


def test_the_headline_names_what_is_clearly_worse_beside_what_is_better():
    random = np.random.default_rng(0)
    member = np.arange(8_000) % 2
    y = random.random(8_000) < 0.3 + 0.4 * member
    score = np.where(random.random(8_000) < 0.9, y, ~y).astype(float)
    frame = pd.DataFrame({"g": member, "y": y, "s": score})
    frame["even"] = np.where(member, score * (random.random(8_000) < 0.5), score)
    analysis = analysis_of(frame, protected="g", label="y", score="s")
    rival = analysis.candidate(ScoreColumn("even", decisions=False)).named("Even")
    sentence = finding(compare(analysis, [rival]), Criterion.DEMOGRAPHIC_PARITY)
    assert sentence.startswith("“Even” narrows the gap most.")
    assert 'Clearly wider gap in equal opportunity and equalized odds: "Even".' in sentence
    assert 'Clearly less accurate: "Even".' in sentence
