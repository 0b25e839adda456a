"""The live control, and the views under it: who pays, the presets, the rates and the scenarios."""

from math import floor

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.comparison import Comparison, compare, effect_of
from fairdash.goal import Aim, Goal, aims_for
from fairdash.mitigation.thresholds.frontier import preset_fits
from fairdash.mitigation.thresholds.policy_file import PolicyFile
from fairdash.mitigation.thresholds.single_cut_off import moved_cut_off_effect
from fairdash.reports import comparison as changes
from fairdash.reports import thresholds as words
from fairdash.reports.documents.story import story_criterion
from fairdash.reports.findings import headline
from fairdash.reports.price import in_use_sentence, price_sentence
from fairdash.reports.tables import decisions_table, groups_table
from fairdash.task import DECISIONS, RANKING
from fairdash.ui import candidates, elements, state
from fairdash.ui.downloads import download, download_csv
from fairdash.ui.new_rows import download_model
from fairdash.ui.text import lead, md
from fairdash.ui.thresholds.desk import optimizer, switch_to
from fairdash.ui.thresholds.drag import drag_control


def finding(analysis: Analysis) -> None:
    """The gap as it now stands, and its price. Both always take a line, so a drag moves nothing on the page."""
    effect = effect_of(analysis, analysis.current)
    lead(headline(analysis.audit))
    st.markdown(md(price_sentence(effect) if analysis.tried else in_use_sentence(effect.old)))


def live_control(analysis: Analysis) -> None:
    drag_control(analysis, key="thresholds-drag")
    if analysis.policy.uses_groups:
        st.caption(md(words.LEGAL_NOTE))


def who_pays(analysis: Analysis) -> None:
    effect = effect_of(analysis, analysis.current)
    st.markdown(f"**{md(changes.effect_sentence(effect))}**")
    if (goal := analysis.current.goal) and goal.aim.criterion:
        single = moved_cut_off_effect(analysis, optimizer(analysis), goal)
        st.markdown(md(changes.single_cut_off_sentence(single, goal.criterion, goal.max_gap)))
    elements.cautions(list(changes.effect_cautions(effect)), shown=2)
    down = None if analysis.settings.keeps_volume else effect.levelling_down
    if down and down.floor and (percent := floor(100 * down.floor)):
        st.button(
            f"Use a floor instead: in every group, at least {percent}% of those who merit the beneficial "
            "decision get it",
            on_click=switch_to,
            args=(Goal(Aim.MAXIMUM_PROFIT, floor=percent / 100),),
        )
    elements.table(changes.who_pays_table(effect))
    elements.table(changes.changes_table(effect))
    st.caption(md(changes.basis_sentence(effect)))


def _side_by_side(comparison: Comparison, title: str) -> None:
    if comparison.effects:
        elements.table(changes.candidates_table(comparison, title=title))
        st.caption(md(changes.basis_sentence(comparison)))
    elements.cautions(list(changes.comparison_cautions(comparison)))


def rates(analysis: Analysis) -> None:
    elements.table(words.rules_table(analysis.audit).merge(groups_table(analysis.audit), on="Group"))
    st.caption("Brackets hold 95% intervals.")


def presets(analysis: Analysis) -> None:
    solver, settings = optimizer(analysis), analysis.settings
    aims = aims_for(labelled=analysis.audit.has_usable_outcomes, costed=not settings.keeps_volume)
    goals = [settings.goal(aim) for aim in aims]
    with st.spinner("Fitting each preset"):
        fits, refusals = state.cached("presets", (solver, goals), lambda: preset_fits(solver, goals))
    single = moved_cut_off_effect(analysis, solver, settings.goal(Aim(story_criterion(analysis).value)))
    simplest = [] if single is None else [single.candidate]
    _side_by_side(compare(analysis, [*(fit.candidate(analysis) for fit in fits), *simplest]), "Preset")
    elements.cautions(refusals)
    st.markdown("\n".join(f"- **{goal.aim.label}.** {words.MEANINGS[goal.aim]}" for goal in goals))


def _pin() -> None:
    current = state.analysis().current
    name = " ".join(st.session_state["scenario-name"].split())
    # The form is empty after the first half of a double click.
    if not name and any(current.same_as(one) for one in state.analysis().pinned):
        return
    candidates.pin(current.named(name or (current.name if state.analysis().tried else current.policy.text)))


def scenarios(analysis: Analysis) -> None:
    with (
        st.form("pin", clear_on_submit=True, border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        st.text_input(
            "Name for the current setting",
            max_chars=60,
            key="scenario-name",
            width=360,
        )
        st.form_submit_button("Pin", icon=":material/push_pin:", on_click=_pin)
    candidates.pinned_controls(analysis)
    with st.container():
        if analysis.pinned:
            _side_by_side(compare(analysis, analysis.pinned), "Option")
        else:
            st.caption("Pin two or more settings to compare them here and in the report.")
    _EXPORTS[analysis.task](analysis)


def _decisions_download(analysis: Analysis) -> None:
    download_csv(lambda: decisions_table(analysis), "decisions", "Download each person's decision")


def _ranking_exports(analysis: Analysis) -> None:
    _decisions_download(analysis)
    st.caption("A ranking has no policy to export: a place depends on the others in the list.")


def _policy_exports(analysis: Analysis) -> None:
    with st.container(horizontal=True):
        download("Export the current policy", lambda: PolicyFile.of(analysis).to_json(), "policy.json")
        if analysis.model is not None:
            download_model(analysis, analysis.current, "Export it with its model")
        _decisions_download(analysis)
    st.caption(
        "The command `fairdash apply` decides new rows by the policy, and `fairdash score` by the model."
    )
    elements.link("compare", "Score new rows", tab="Score new rows")


_EXPORTS = {DECISIONS: _policy_exports, RANKING: _ranking_exports}
