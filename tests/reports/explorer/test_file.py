import json
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from fairdash.analysis.analysis import analyse
from fairdash.analysis.source import Source
from fairdash.errors import InputError
from fairdash.goal import Aim
from fairdash.mitigation.thresholds.optimizer import Optimizer
from fairdash.models.loading import as_model
from fairdash.policy import ThresholdPolicy
from fairdash.reports.explorer.contents import Contents
from fairdash.reports.explorer.file import to_html
from fairdash.settings import Costs, Settings
from tests.mitigation.thresholds.people import COUNTS, analysis, table


def data_in(html):
    return json.loads(re.search(r'id="data">(.*?)</script>', html)[1])


@pytest.mark.slow
def test_the_counts_at_each_stop_are_those_of_the_table():
    scene = data_in(to_html(Contents(analysis(COUNTS, count="n", threshold=2), options=False)))["scene"]
    assert scene["grid"] == [0, 1, 2, 3, "Infinity"]
    assert [group["people"] for group in scene["groups"]] == [
        [[40, 40, 15, 5, 0], [60, 60, 55, 35, 0]],
        [[58, 28, 10, 10, 0], [42, 42, 30, 30, 0]],
    ]


@pytest.mark.slow
@pytest.mark.parametrize("levels", [6, None])
def test_no_count_in_the_file_depends_on_a_small_groups_scores_or_outcomes(levels):
    def explorer(scores, outcomes):
        few = pd.DataFrame({"g": "few", "s": scores, "y": outcomes, "w": np.add(scores, 9)})
        frame = pd.concat([table(0, levels=levels), few], ignore_index=True)
        opened = analysis(frame, weight="w", threshold=0.5, costs=Costs(capacity=200))
        return to_html(
            Contents(opened.pinning(opened.rethresholded(ThresholdPolicy.single(0.4))), options=False)
        )

    def counts(html):
        data = data_in(html)
        del data["scene"]["criterion"]
        for option in data["options"]:
            del option["view"]["verdicts"], option["compared"]["verdicts"]
        return data

    first = explorer(np.linspace(0.011, 0.099, 29), [0] * 28 + [None])
    assert counts(first) == counts(explorer(np.linspace(-7, 7, 29), [1] * 9 + [0] * 9 + [None] * 11))
    assert "few (29)" in first


@pytest.mark.parametrize("size", [5, 29])
def test_a_group_that_is_not_drawn_fails_the_criterion_and_keeps_its_rate(size):
    rows = [("a", 0, 980), ("a", 1, 20), ("b", 0, 980), ("b", 1, 20), ("few", 1, size)]
    opened = analysis(pd.DataFrame(rows, columns=["g", "s", "n"]), label=None, count="n", threshold=1)
    html = to_html(Contents(opened, options=False))
    data = data_in(html)
    for part in ("view", "compared"):
        found = data["options"][0][part]["verdicts"]["demographic_parity"]
        assert (found["verdict"], found["gap"], found["small"]) == ("fails", None, "fails")
        assert (found["low"], found["high"]) == (None, None)
    assert "in “few”" not in html
    assert data["stopVerdicts"] == []


@pytest.mark.slow
def test_an_unknown_group_that_is_not_drawn_leaves_the_verdicts_at_the_stops():
    declined = pd.DataFrame({"g": "Declined", "s": 0.5, "y": [0, 1] * 5})
    assert data_in(
        to_html(Contents(analysis(pd.concat([table(0), declined], ignore_index=True)), options=False))
    )["stopVerdicts"]


@pytest.mark.slow
def test_no_option_counts_a_small_group_and_one_of_thirty_is_drawn():
    more = pd.DataFrame({"g": ["few"] * 29 + ["thirty"] * 30, "s": 0.9, "y": [0, 1] * 29 + [1]})
    html = to_html(
        Contents(analysis(pd.concat([table(0), more], ignore_index=True), costs=Costs(capacity=200)))
    )
    data = data_in(html)
    assert [group["name"] for group in data["scene"]["groups"]] == ["g000", "g001", "g002", "thirty"]
    assert "few" not in json.dumps(data)
    assert data["scene"]["capacity"] is None
    points = [option["view"][part] for option in data["options"] for part in ("before", "point")]
    points += [point for line in data["scene"]["curve"]["lines"].values() for point in line]
    assert len(points) > 12
    assert [np.sum(point["cells"]) for point in points] == pytest.approx([480] * len(points))


@pytest.mark.slow
def test_a_million_rows_stay_under_a_megabyte_with_all_the_stops():
    html = to_html(
        Contents(analysis(table(0, groups=8, size=125_000, levels=None), weight="w"), options=False)
    )
    assert len(html.encode()) < 1_000_000
    assert len(data_in(html)["scene"]["grid"]) > 200


@pytest.mark.slow
def test_names_too_long_for_a_megabyte_are_refused():
    frame = table(0, groups=2).replace({"g": {"g000": "x" * 600_000}})
    with pytest.raises(InputError, match="over 1 MB"):
        to_html(Contents(analysis(frame), options=False))


@pytest.mark.slow
def test_an_option_that_is_out_of_date_is_named_and_not_offered():
    start = analysis(table(0).assign(h=["x", "y"] * 225))
    by_group = ThresholdPolicy(
        tuple(
            (key, start.tally.rules(ThresholdPolicy.single(n / 4))[0])
            for n, key in enumerate(start.tally.keys)
        )
    )
    html = to_html(
        Contents(start.pinning(start.rethresholded(by_group).named("Old")).with_settings(protected=("h",)))
    )
    assert "“Old” is left out" in html
    assert "Old" not in [option["name"] for option in data_in(html)["options"]]


@pytest.mark.slow
def test_a_pinned_preset_is_offered_once():
    start = analysis(table(0))
    goal = start.settings.goal(Aim.DEMOGRAPHIC_PARITY)
    pinned = start.pinning(Optimizer.of(start).fit(goal).candidate(start))
    offered = [option["name"] for option in data_in(to_html(Contents(pinned)))["options"]]
    assert offered.count(pinned.options[0].name) == 1
    assert len(offered) == len(Contents(start).options)


ROLES = ("--protected", "g", "--label", "y", "--kind", "explorer")


@pytest.mark.slow
def test_the_command_writes_the_file_and_warns_of_small_counts(cli, tmp_path):
    table(0).to_csv(tmp_path / "people.csv", index=False)
    ran = cli("report", tmp_path / "people.csv", *ROLES, "--score", "s", "--output", tmp_path / "x.html")
    assert "not anonymous" in " ".join((ran.out + ran.err).split())
    names = [option["name"] for option in data_in((tmp_path / "x.html").read_text("utf-8"))["options"]]
    assert names[0] == "In use"
    assert names[1].startswith("Demographic parity")


@pytest.mark.parametrize(
    ("size", "options", "name", "message"),
    [
        (150, ("--score", "s"), "x.md", "End its name in .html"),
        (150, ("--prediction", "d"), "x.html", "yes-or-no decisions"),
        (29, ("--score", "s"), "x.html", "two groups of at least 30"),
    ],
)
def test_the_command_refuses_what_cannot_be_explored(cli, tmp_path, size, options, name, message):
    table(0, size=size).assign(d=lambda frame: frame.y).to_csv(tmp_path / "people.csv", index=False)
    ran = cli("report", tmp_path / "people.csv", *ROLES, *options, "--output", tmp_path / name)
    assert ran.status == 2
    assert message in " ".join(ran.err.split())
    assert not (tmp_path / name).exists()


@pytest.mark.slow
def test_a_model_that_no_threshold_reproduces_needs_one_set_and_can_then_be_an_option():
    frame = table(0, levels=None).assign(k=lambda f: np.where(f.y == 1, "a", np.where(f.w > 1.5, "b", "c")))
    frame.loc[:9, "g"] = "few"
    model = LogisticRegression().fit(frame[["s", "w"]], frame.k)
    opened = analyse(
        Source("x", frame, model=as_model(model)), Settings(protected=("g",), label="k", positive=("a",))
    )
    with pytest.raises(InputError, match="Set the threshold in use"):
        Contents(opened)
    html = to_html(Contents(opened.with_settings(threshold=0.5, min_cell=1).pinning(opened.baseline)))
    selected = [group["heads"]["selected"] for group in data_in(html)["options"][1]["view"]["known"]]
    assert (
        selected
        == pd.Series(model.predict(frame[["s", "w"]]) == "a").groupby(frame.g).sum().drop("few").tolist()
    )
