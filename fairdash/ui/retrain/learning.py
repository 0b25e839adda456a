"""Watching the networks learn."""

from collections.abc import Sequence

import streamlit as st

from fairdash.charts.retrain import TRACES, learning_curves, network_diagram
from fairdash.jobs.queue import Job
from fairdash.mitigation.adversarial.sweep import Moment
from fairdash.ui import elements


def watch(job: Job) -> None:
    learning([Moment(**event["moment"]) for event in job.events if "moment" in event], key="live")


def learning(history: Sequence[Moment], *, key: str) -> None:
    """The network beside its curves so far. Before there are any, beside what will happen."""
    diagram, rest = st.columns([1, 3.3], vertical_alignment="center")
    with diagram:
        elements.chart(
            network_diagram(), alt="An encoder feeds a task head and an adversary", key=f"{key}-diagram"
        )
    if not history:
        rest.markdown(
            "The **encoder** condenses each person into a few numbers, the representation. From those the "
            "**task head** predicts the outcome, while an **adversary** tries to tell the person's group. The "
            "encoder learns to help the first and defeat the second.\n\n"
            "Several adversary strengths train at once. The best network that meets your allowed gap "
            "is chosen on validation rows, and then judged on held-out people. It usually takes under a minute, "
            "and you can use the other pages meanwhile."
        )
        return
    for (trace, title), place in zip(TRACES.items(), rest.columns(3), strict=True):
        with place:
            elements.chart(
                learning_curves(history, trace), alt=f"{title} during training", key=f"{key}-{trace}"
            )
    st.caption(
        "Dashed: no adversary. Deeper violet: a stronger one. Task loss (lower is better) and the gap are on "
        "validation rows. At a skill of 0% the adversary can only guess the group."
    )
