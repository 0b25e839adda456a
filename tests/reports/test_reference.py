import pandas as pd

import fairdash
from fairdash.reports.reference import controls_finding


def test_a_difference_that_the_controls_explain_does_not_hide_one_that_they_leave():
    # "b" has a's rates in each job and more of the easy one. "c" has a's jobs and lower rates in both.
    cells = {
        ("a", "easy"): (800, 200),
        ("a", "hard"): (200, 800),
        ("b", "easy"): (720, 180),
        ("b", "hard"): (20, 80),
        ("c", "easy"): (350, 150),
        ("c", "hard"): (50, 450),
    }
    rows = [
        (*cell, hired, n) for cell, counts in cells.items() for hired, n in zip((1, 0), counts, strict=True)
    ]
    people = pd.DataFrame(rows, columns=["group", "job", "hired", "n"])
    audit = fairdash.audit(people, protected="group", prediction="hired", count="n", control="job")
    finding = controls_finding(audit.controlled, audit.standard.words)
    assert "of “b” differs from that of “a” by +24.0 points" in finding
    assert 'No clear difference remains, but one does for "c".' in finding
