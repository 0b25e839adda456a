import pandas as pd

from fairdash.analysis.analysis import analyse
from fairdash.analysis.assembly import assemble
from fairdash.data.reading import LoadedTable
from fairdash.metrics.cautions import warnings_of
from fairdash.settings import Settings


def test_scores_go_to_the_test_file_even_if_both_files_use_the_same_ids():
    main = LoadedTable(pd.DataFrame({"id": [1, 2], "g": ["a", "b"]}))
    test = LoadedTable(pd.DataFrame({"id": [1, 2], "g": ["b", "a"]}), ("Skipped a title.",))
    scores = LoadedTable(pd.DataFrame({"id": [2, 1], "s": [0.9, 0.1]}))
    source = assemble("t", main, test=test, scores=scores, on="id")
    audit = analyse(source, Settings(protected=("g",), score="s")).audit
    assert [group.rates["selection_rate"].value for group in audit.groups] == [1, 0]
    assert source.frame["s"].isna().all()
    assert "Test file: Skipped a title." in warnings_of(audit)
