"""The widgets of the Hidden subgroups page."""

from functools import partial

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.regrouping import regrouped
from fairdash.charts.diagnosis import subgroup_bars
from fairdash.diagnosis.subgroups.discovery import Discovery, Subgroup, as_group, discover, sized
from fairdash.diagnosis.subgroups.harms import Harm
from fairdash.diagnosis.subgroups.plan import plan_search, possible_harms, searchable_columns
from fairdash.prose import counted
from fairdash.reports import diagnosis_subgroups as words
from fairdash.settings import Settings
from fairdash.ui import elements, inputs, state
from fairdash.ui.diagnosis.waiting import result_of
from fairdash.ui.navigation import page_path
from fairdash.ui.text import md


def search_options(analysis: Analysis) -> tuple[list[str], list[Harm]]:
    """The columns and harms to search. None chosen means all."""
    if state.presenting():
        return [], []
    revision, adverse = state.workspace().revision, analysis.standard.adverse
    with st.expander("Narrow the search"):
        ask = partial(inputs.kept, st.multiselect, start=[], placeholder="All")
        name = partial(words.harm_name, words=analysis.standard.words, adverse=adverse)
        with st.container(horizontal=True):
            columns = ask("Columns", searchable_columns(analysis), key=f"columns-{revision}")
            harms = ask("Harms", possible_harms(analysis), format_func=name, key=f"harms-{revision}")
        st.caption("Each further search on the same people is another chance of a false finding.")
    return columns, harms


def search(analysis: Analysis, columns: list[str], harms: list[Harm]) -> Discovery | None:
    key = (analysis.view, columns, harms)
    found = result_of(
        "subgroups",
        key,
        discover,
        lambda: plan_search(analysis, columns=columns, harms=harms),
        doing="Searching for subgroups",
        height=480,
    )
    return found and state.cached(
        "subgroup sizes", key, lambda: sized(found, analysis.result.representative_rows)
    )


def cards(analysis: Analysis, found: Discovery) -> None:
    for place, subgroup in enumerate(found.subgroups):
        text, picture = st.container(border=True, gap="xsmall").columns([5, 3], vertical_alignment="center")
        with text.container(gap="xsmall"):
            harm = md(words.harm_badge(subgroup, found))
            st.markdown(
                f"**{md(words.rule_text(subgroup, found))}** :gray-badge[{harm}]  \n"
                f"{md(words.subgroup_finding(subgroup, found))}"
            )
            st.caption(md(words.subgroup_facts(subgroup, found)))
        with picture.container(gap="xxsmall", horizontal_alignment="right"):
            elements.chart(
                subgroup_bars(subgroup), alt="The subgroup's rate beside other people's", key=f"bars-{place}"
            )
            tip = "Compare it with everyone else on every page."
            if st.button("Make it a group", key=f"adopt-{place}", help=tip):
                _adopt(analysis, subgroup)


def _adopt(analysis: Analysis, subgroup: Subgroup) -> None:
    regrouped = as_group(analysis, subgroup)
    if _earlier_settings(analysis) is None:
        state.workspace().of_table["before subgroup"] = analysis.settings
    state.open_analysis(regrouped)
    st.switch_page(page_path("overview"))


def _earlier_settings(analysis: Analysis) -> Settings | None:
    """The settings as they were before a subgroup became the group, if one still is."""
    earlier = state.workspace().of_table.get("before subgroup")
    adopted = set(analysis.settings.protected) & set(analysis.settings.subgroups)
    return earlier if adopted else None


def way_back(analysis: Analysis) -> None:
    """Only the groups and their reference go back. Whatever else was changed since stays as it is."""
    if earlier := _earlier_settings(analysis):
        st.button(
            f"Go back to the analysis by {md(' and '.join(earlier.protected))}",
            icon=":material/undo:",
            on_click=state.update,
            args=(
                partial(
                    regrouped,
                    protected=earlier.protected,
                    subgroups=earlier.subgroups,
                    reference=earlier.reference,
                ),
            ),
        )


def expected_list(found: Discovery) -> None:
    if found.expected:
        with st.expander(
            f"{counted(len(found.expected), 'other rule')} passed the test but can be expected of any model"
        ):
            st.markdown(md(words.why_expected(found)))
            elements.table(words.subgroups_table(found.expected, found))
