"""The live control, and the views under it: who pays, the presets, the frontier and the scenarios."""

from dataclasses import replace
from math import floor

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.charts.thresholds import frontier_chart
from fairdash.mitigation.thresholds.effects import compare_scenarios
from fairdash.mitigation.thresholds.frontier import frontier, preset_fits
from fairdash.mitigation.thresholds.goal import Aim, Goal, aims_for
from fairdash.mitigation.thresholds.optimizer import Fit, by_group, measure_of
from fairdash.mitigation.thresholds.policy_file import PolicyFile
from fairdash.reports import thresholds as words
from fairdash.reports.figures import gap_interval, points, policy_text
from fairdash.reports.tables import MAIN_RATES, decisions_table, groups_table
from fairdash.ui import blocks, state
from fairdash.ui.text import md
from fairdash.ui.thresholds.desk import START, desk, optimizer, put, switch_to, take
from fairdash.ui.thresholds.drag import drag_control


def live_control(analysis: Analysis) -> None:
    audit, measure, decide = analysis.audit, measure_of(analysis), analysis.policy
    details = {
        name.value: f"{gap.verdict} (95%: {gap_interval(gap)})"
        for name, gap in audit.criteria.items()
        if gap.rate
    }
    was = words.value_text(measure, measure.value(audit.tally, desk().baseline))
    drag_control(
        audit.tally,
        decide,
        key=f"thresholds-drag-{desk().revision}",
        on_move=put,
        measure=measure,
        adverse=audit.adverse,
        baseline=desk().baseline,
        details=details | {"value": f"before: {was}"},
    )
    if decide.uses_groups:
        st.caption(md(words.LEGAL_NOTE))


def _against(basis: str) -> None:
    st.caption(md(f"Gains and losses are counted from: {policy_text(desk().baseline)}. Measured on {basis}."))


def who_pays(analysis: Analysis) -> None:
    now, policy = desk(), by_group(analysis.tally, analysis.policy)
    (effect,) = compare_scenarios(analysis, {"now": policy}, baseline=now.baseline).values()
    sentence, choice = st.columns([3, 1], vertical_alignment="center")
    sentence.markdown(f"**{md(words.effect_sentence(effect))}**")
    names, key = list(now.baselines), now.key("against")
    choice.selectbox(
        "Compared with",
        names,
        names.index(now.against if now.against in names else START),
        key=key,
        on_change=lambda: setattr(desk(), "against", st.session_state[key]),
    )
    blocks.cautions(list(words.effect_cautions(effect)))
    if (down := effect.levelling_down) and down.floor and (percent := floor(100 * down.floor)):
        st.button(
            f"Use a floor instead: in every group, at least {percent}% of those who merit the beneficial "
            "decision get it",
            on_click=switch_to,
            args=(Goal(Aim.MAXIMUM_PROFIT, floor=percent / 100),),
        )
    blocks.table(words.who_pays_table(effect))
    blocks.table(words.changes_table(effect))
    st.caption(md(f"Before: {policy_text(now.baseline)}. Measured on {effect.after.basis}."))


def rates(analysis: Analysis) -> None:
    blocks.table(
        words.rules_table(analysis.audit).merge(groups_table(analysis.audit, MAIN_RATES), on="Group")
    )
    st.caption("Brackets hold 95% intervals.")


def presets(analysis: Analysis) -> None:
    solver, goals = optimizer(), [desk().goal(aim) for aim in aims_for(labelled=analysis.tally.labelled)]
    with st.spinner("Fitting each preset"):
        fits, refusals = state.cached("presets", (solver, goals), lambda: preset_fits(solver, goals))
    effects = compare_scenarios(
        analysis, {fit.policy.name: fit.policy for fit in fits}, baseline=desk().baseline
    )
    if effects:
        blocks.table(words.scenarios_table(effects, title="Preset"))
        _against(next(iter(effects.values())).after.basis)
    blocks.cautions(refusals)
    st.markdown("\n".join(f"- **{goal.aim.label}.** {words.MEANINGS[goal.aim]}" for goal in goals))


def trade_off(analysis: Analysis) -> None:
    now, solver = desk(), optimizer()
    aims = [aim for aim in aims_for(labelled=analysis.tally.labelled) if aim.criterion]
    aim = st.radio(
        "Gap", aims, format_func=lambda aim: aim.label, horizontal=True, key=f"frontier-{now.revision}"
    )
    goal = Goal(aim, floor=now.floor)
    kinds = {"Plain thresholds": goal, "With a lottery": replace(goal, randomize=True)}
    with st.spinner("Tracing the frontier"):
        lines = state.cached(
            f"frontier-{aim}",
            (solver, goal),
            lambda: {name: frontier(solver, one) for name, one in kinds.items()},
        )
    gap = solver.problem(goal).gap(analysis.policy)
    if gap is None or not any(lines.values()):
        st.info(
            "There is no frontier: it needs two groups of 30 fitting people, and a floor that fits the capacity."
        )
        return

    def clicked() -> None:
        for point in st.session_state[key].selection.points[:1]:
            if point["curve_number"] < len(lines):
                _take_point(list(lines.values())[point["curve_number"]][point["point_index"]])

    key = now.key(f"frontier-{aim}")
    figure = frontier_chart(lines, (gap, solver.value(analysis.policy)), aim, solver.measure)
    alt = "The best result at each size of gap, with the current setting marked"
    blocks.chart(figure, alt=alt, key=key, on_select=clicked, selection_mode="points")
    st.caption(
        "Click a point to take it. The chart is drawn on the fitting people, leaving out groups too small to "
        "constrain; your pick is then measured on the held-out ones, where its gap is usually wider."
    )
    listed = {
        f"{name}: {points(fit.gap)}, {words.value_text(solver.measure, fit.value)}": fit
        for name, fits in lines.items()
        for fit in fits
    }
    pick = now.key("point")
    st.selectbox(
        "Or pick a point from the list",
        listed,
        None,
        key=pick,
        on_change=lambda: _take_point(listed[st.session_state[pick]]),
        width=420,
    )


def _take_point(fit: Fit) -> None:
    desk().adopt(fit.goal)
    take(fit)


def _unpin(name: str) -> None:
    state.workspace().scenarios.pop(name, None)


def _pin(key: str) -> None:
    analysis, scenarios = state.analysis(), state.workspace().scenarios
    name = " ".join(st.session_state[key].split()) or policy_text(analysis.policy)
    policy = replace(by_group(analysis.tally, analysis.policy), name=name)
    if scenarios.setdefault(name, policy) != policy:
        state.workspace().problem = (
            f'A scenario is already named "{name}". Choose another name, or remove that one.'
        )


def scenarios(analysis: Analysis) -> None:
    pinned = state.workspace().scenarios
    with (
        st.form("pin", clear_on_submit=True, border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        st.text_input("Name for the current thresholds", max_chars=60, key="scenario-name", width=360)
        st.form_submit_button("Pin", icon=":material/push_pin:", on_click=_pin, args=("scenario-name",))
    if pinned:
        effects = compare_scenarios(analysis, pinned, baseline=desk().baseline)
        blocks.table(words.scenarios_table(effects))
        _against(next(iter(effects.values())).after.basis)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            name = st.selectbox("Scenario", list(pinned), width=360)
            st.button("Use it", on_click=put, args=(pinned[name],))
            st.button("Remove it", on_click=_unpin, args=(name,))
    else:
        st.caption("Pin two or more settings to compare them here and in the report.")
    _exports(analysis)


def _exports(analysis: Analysis) -> None:
    policy = PolicyFile.of(analysis)
    with st.container(horizontal=True):
        st.download_button(
            "Export the current policy",
            policy.to_json(),
            "policy.json",
            "application/json",
            icon=":material/download:",
            on_click="ignore",
        )
        blocks.download_csv(lambda: decisions_table(analysis), "decisions", "Download each person's decision")
    model = "" if analysis.model is None else " --model FILE"
    st.caption(
        "A model trained on the page Data and model is not saved, so its policy cannot decide new rows. "
        "A retrained network's can."
        if analysis.built_in
        else f"To decide new rows: `fairdash apply new.csv --policy policy.json{model} --output decided.csv`"
    )
