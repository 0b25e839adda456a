"""The audit within each segment, worst first."""

from collections.abc import Sequence

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.repeats import dates_of
from fairdash.data.bins import default_cuts
from fairdash.data.values import as_text, is_numeric
from fairdash.glossary import define
from fairdash.metrics.breakdown.breakdown import Breakdown
from fairdash.options.forms import parse_cuts
from fairdash.reports.breakdown.segments import first_criterion, how_to_read, parts_numbers, worst_first
from fairdash.reports.breakdown.summary import segments_finding
from fairdash.ui import controls, state
from fairdash.ui.breakdown.choosing import breakdown_of, criterion_picker, divided, tell
from fairdash.ui.breakdown.grid import grid
from fairdash.ui.downloads import download_csv
from fairdash.ui.text import md


def factors_of(analysis: Analysis) -> tuple[str, ...]:
    """The columns of the segments without the date, or else those of the strata."""
    dates = dates_of(analysis.people, analysis.settings)
    return tuple(name for name in analysis.settings.by if name not in dates) or analysis.settings.within


def _with_factors(analysis: Analysis, factors: Sequence[str]) -> Analysis:
    """A new factor that holds amounts starts in bands."""
    settings, data = analysis.settings, analysis.people.all_rows
    new = (name for name in factors if name not in settings.by and name in data.frame)
    cuts = {name: cuts for name in new if (cuts := default_cuts(data.frame[name], data.counts))}
    dates = [name for name in settings.by if name in dates_of(analysis.people, settings)]
    return divided(analysis, by=(*factors, *dates), within=(), bins=cuts | settings.bins)


def factors_picker(analysis: Analysis) -> None:
    chosen, key = factors_of(analysis), "segments-by"
    taken = (*analysis.settings.protected, *dates_of(analysis.people, analysis.settings))

    def change() -> None:
        state.update(lambda now: _with_factors(now, st.session_state[key]))

    st.session_state[key] = list(chosen)
    st.multiselect(
        "Compare people who are alike in",
        list(dict.fromkeys([*controls.other_columns(analysis, but=taken), *chosen])),
        key=key,
        on_change=change,
        select_all=False,
        help=md(f"{define('segment')} Several factors are crossed."),
    )


def show_segments(analysis: Analysis, options: st.delta_generator.DeltaGenerator) -> None:
    """`options` is the place for the criterion."""
    factors = factors_of(analysis)
    if not set(factors) <= set(analysis.settings.by):
        analysis = state.cached("as segments", analysis.view, lambda: _with_factors(analysis, factors))
    with st.spinner("Auditing each segment"):
        breakdown = breakdown_of(analysis)
        assert breakdown is not None
        with options:
            among = list(analysis.audit.criteria)
            criterion = criterion_picker(analysis, among, first_criterion(analysis.audit), key="segments")
        finding = segments_finding(breakdown, criterion)
    tell(*finding)
    _bands(analysis, breakdown, factors)
    parts, segmenting = worst_first(breakdown.segments, criterion), breakdown.segmenting
    assert segmenting is not None
    names = [analysis.tally.names[at] for at in controls.group_picker(analysis.audit, key="segments", most=6)]
    grid(
        analysis,
        parts,
        criterion,
        names,
        conditions=lambda part: segmenting.conditions(factors, part.key),
        key="segment",
    )
    st.caption(md(how_to_read(parts, criterion, "segment")), help=md(f"Pooled gap: {define('pooled_gap')}"))
    download_csv(lambda: parts_numbers(parts, criterion, "segment"), "segments")


def _bands(analysis: Analysis, breakdown: Breakdown, factors: Sequence[str]) -> None:
    def recut(name: str, key: str) -> None:
        def change(now: Analysis) -> Analysis:
            now = _with_factors(now, factors)
            return divided(now, bins=now.settings.bins | {name: parse_cuts(st.session_state[key])})

        state.update(change)

    bins = breakdown.segmenting.crossed.bins if breakdown.segmenting else {}
    for name in factors:
        if is_numeric(analysis.usable_rows.frame[name]):
            key = f"segments-cuts-{name}"
            st.session_state[key] = ", ".join(map(as_text, bins.get(name, ())))
            empty = "No bands: each number is a segment"
            label = md(f"Cut {name} into bands at")
            st.text_input(label, key=key, on_change=recut, args=(name, key), placeholder=empty, width=340)
