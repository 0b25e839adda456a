import numpy as np
import pandas as pd
import pytest

from fairdash.analysis.comparison import effect_of
from fairdash.api.opening import analysis_of
from fairdash.charts.theme import bar_look, colour, dash, symbol
from fairdash.criteria import Criterion
from fairdash.metrics.curves import shares_by_standing
from fairdash.reports.before_after import moves_picture, rates_drawn, tiles
from fairdash.reports.drawing.markup import before_after_html
from fairdash.reports.option_cards import option_card
from tests.reports.documents.samples import ODD_NAMES, compas, odd_names, policy

PARITY = Criterion.DEMOGRAPHIC_PARITY


def loans(**options):
    """Of 100 in each group, a has the scores 1 to 100 and b 21 to 120. Those with an even score repay."""
    scores = np.r_[1:101, 21:121]
    frame = pd.DataFrame({"g": np.repeat(["a", "b"], 100), "s": scores / 2, "repaid": 1 - scores % 2})
    return analysis_of(
        frame, protected="g", score="s", label="repaid", threshold=30.5, confirm="repaid", **options
    )


def under(analysis, *thresholds):
    return effect_of(analysis, analysis.rethresholded(policy(analysis, thresholds)))


def test_each_group_moves_from_its_rate_before_to_its_rate_after():
    picture = moves_picture(under(loans(), 26.5, 34.5), PARITY, "selection_rate")
    assert [(one.name, one.label, one.note) for one in picture.strips[:2]] == [
        ("a", "40.0% → 48.0%", "8 gain, 0 lose"),
        ("b", "60.0% → 52.0%", "0 gain, 8 lose"),
    ]
    assert [one.label for one in picture.strips[2:]] == ["20.0 points", "4.0 points"]
    low, high = (float(end.rstrip("%")) for end in picture.ends)
    a, b, before, after = picture.strips
    assert [low + dot.at * (high - low) for dot in (*a.dots, *b.dots)] == pytest.approx([40, 48, 60, 52])
    assert [dot.hollow for dot in a.dots] == [True, False]
    for at, gap in enumerate((before, after)):
        assert (gap.boxes[0].left, gap.boxes[0].right) == (a.dots[at].at, b.dots[at].at)


def test_the_tiles_give_the_gap_the_price_and_the_people():
    effect = under(loans(), 26.5, 34.5)
    assert [one.change for one in tiles(effect, PARITY)] == [
        "20.0 → 4.0 points",
        "50.0 → 50.0",
        "8 gain, 8 lose",
    ]
    assert next(tiles(effect, PARITY, sound=False)).note.endswith("→ meaningless")


def test_the_groups_that_set_the_gap_are_drawn_however_small():
    analysis = compas()
    effect = under(analysis, 7)
    names = [one.name for one in moves_picture(effect, PARITY, "selection_rate", most=3).strips]
    gap = effect.before.criteria[PARITY]
    assert (gap.highest, gap.lowest) == ("Native American", "Other")
    assert {"Native American, a small group", "Other"} <= {*names}


def test_both_error_rates_are_drawn_only_if_each_sets_the_gap_once():
    analysis, odds = compas(), Criterion.EQUALIZED_ODDS
    for cut in range(2, 10):
        effect = under(analysis, cut)
        assert {*rates_drawn([effect], odds)} == {
            one.criteria[odds].rate for one in (effect.before, effect.after)
        }


def test_standing_among_everyone_by_hand():
    # The lowest 40 of the 200 are a's 1 to 20 and both groups' 21 to 30. The highest 40 mirror them.
    shares = shares_by_standing(loans().tally, [0, 1], slices=5)
    assert shares == pytest.approx(np.array([[0.3, 0.2, 0.2, 0.2, 0.1], [0.1, 0.2, 0.2, 0.2, 0.3]]))


def test_people_tied_across_a_boundary_are_shared():
    frame = pd.DataFrame({"g": list("aaaabbbb"), "s": [0.1, 0.1, 0.1, 0.9, 0.1, 0.1, 0.1, 0.1]})
    tally = analysis_of(frame, protected="g", score="s", threshold=0.5).tally
    # The lower half is four of the seven tied people.
    assert shares_by_standing(tally, [0, 1], slices=2)[:, 0] == pytest.approx([3 / 7, 4 / 7])


def test_a_frame_shows_users_text_as_text():
    (frame,) = before_after_html([under(odd_names().with_settings(threshold=0.5), 0.3, 0.6)], PARITY)
    assert "&lt;script&gt;" in frame
    assert ODD_NAMES[0] not in frame


def test_a_card_does_not_let_a_moved_cut_off_pass_without_a_catch():
    card = option_card(under(loans(), 48.5), PARITY)
    assert card.title == "Raise the cut-off for everyone, to 48.5"
    assert card.lines["Price"].startswith("72 people lose, 36 of them in “a”. It finds 14 of every 100")
    assert "Fewer applicants are approved" in card.lines["Catch"]


def test_no_two_drawn_groups_look_alike():
    assert len({colour(group) for group in range(16)}) == 16
    assert len({str(bar_look(group)) for group in range(112)}) == 112
    assert len({(colour(group), symbol(group), dash(group)) for group in range(200)}) == 200
