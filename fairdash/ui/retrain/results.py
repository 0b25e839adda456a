"""A finished retrain: the finding, before and after, and the evidence behind it."""

import streamlit as st

from fairdash.charts.retrain import representation, strengths_against_gap
from fairdash.glossary import define
from fairdash.mitigation.decider import Decider
from fairdash.mitigation.remedies.retraining_result import Retraining
from fairdash.prose import counted, sentences
from fairdash.reports import retrain as words
from fairdash.reports.comparison import changes_table, effect_sentence, who_pays_table, worsened_sentence
from fairdash.reports.drawing.markup import before_after_html
from fairdash.storage.models import EXTENSION
from fairdash.ui import candidates, controls, elements, pictures, state, tab_bar
from fairdash.ui.downloads import download
from fairdash.ui.new_rows import score_new_rows
from fairdash.ui.retrain import session
from fairdash.ui.retrain.learning import learning
from fairdash.ui.text import lead, md


def finding(result: Retraining) -> None:
    first = words.feature_cautions(result)
    elements.cautions(first, shown=len(first))
    if result.failed:
        st.error(md(words.headline(result)), icon=":material/error:")
    else:
        lead(words.headline(result))
    if result.trial.sound and not (result.improves or result.adopted):
        st.markdown(md(f"For comparison only: {words.network_sentence(result)}"))
    _before_and_after(result)
    grown = worsened_sentence(result.network_effect)
    st.markdown(md(sentences(grown, words.how_it_was_judged(result))))
    elements.cautions([note for note in words.cautions(result)[len(first) :] if note != grown])


def _before_and_after(result: Retraining) -> None:
    """The slider picks another strength's network."""
    effects, trials = result.network_effects, result.run.trials
    unsound = [effect for effect, trial in zip(effects, trials, strict=True) if not trial.sound]
    frames = state.cached(
        "retrain frames",
        (result.run.sweep, result.analysis.settings, result.analysis.baseline),
        lambda: before_after_html(effects, result.goal.criterion, unsound=unsound),
    )
    pictures.slider(
        frames,
        [words.strength_label(result, position) for position in range(len(trials))],
        result.picked,
        label="Adversary's strength",
        key=f"retrain-strength-{id(result.run.sweep)}",
        on_change=session.pick,
    )


def _figures(result: Retraining) -> None:
    elements.table(
        changes_table(result.network_effect, sides=("Your model", "Retrained"), sound=result.trial.sound)
    )
    st.markdown(md(words.simplest_sentence(result)))


def actions(result: Retraining) -> None:
    """Try the picked network on every page, or download it."""
    analysis, unsound = state.analysis(), not result.trial.sound
    with st.container(horizontal=True, vertical_alignment="center"):
        candidates.try_button(result.network, "Try this network on every page", disabled=unsound)
        tip = "With its preprocessing. Load it on the Data and model page to audit it, or to score new rows."
        download(
            "Download it",
            lambda: Decider.of(analysis, result.network).to_bytes(),
            f"model{EXTENSION}",
            disabled=unsound,
            help=tip,
        )


def evidence(result: Retraining) -> None:
    views = {
        "Before and after": _figures,
        "Price against gap": _trade_off,
        "Simpler methods": _methods,
        "Who gains and loses": _moves,
        "Against a plain network": _plain,
        "Did the information go?": _leakage,
        "How it learned": lambda result: learning(result.run.sweep.history, key="learned"),
        "Score new rows": _new_rows,
    }
    tab_bar.tabs(views, result, key="retrain-view")


def _new_rows(result: Retraining) -> None:
    score_new_rows(state.analysis(), [result.network] if result.trial.sound else [])


def _trade_off(result: Retraining) -> None:
    picture, side = st.columns([2.4, 1], gap="medium")
    # Keys change with the pick, so that the chart and the list start afresh and cannot disagree.
    clicked, listed = (f"retrain-{name}-{id(result.run.sweep)}-{result.picked}" for name in ("curve", "list"))

    def take_clicked() -> None:
        for point in st.session_state[clicked].selection.points[:1]:
            session.pick(int(point["customdata"]))

    with picture:
        alt = "Price against gap for each adversary strength"
        elements.chart(
            strengths_against_gap(result),
            alt=alt,
            key=clicked,
            on_select=take_clicked,
            selection_mode="points",
        )
    side.selectbox(
        "Network shown (the star)",
        range(len(result.run.trials)),
        result.picked,
        format_func=lambda position: words.network_label(result, position),
        key=listed,
        on_change=lambda: session.pick(st.session_state[listed]),
    )
    people = counted(result.run.sweep.validation_people, "validation person", "validation people")
    side.markdown(
        f"Each point is a network, labelled with its adversary's strength. **Click one to take it.** A cross "
        f"marks one that collapsed or diverged.\n\nChoose by this curve, which is drawn on {people}. Choosing "
        "by the held-out figures above would flatter them."
    )


def _methods(result: Retraining) -> None:
    st.markdown("The network shown above and each simpler method are measured on the same people.")
    elements.table(words.methods_table(result))
    for note in words.methods_notes(result):
        st.caption(md(note))


def _moves(result: Retraining) -> None:
    st.markdown(md(effect_sentence(result.network_effect)))
    elements.table(who_pays_table(result.network_effect))


def _plain(result: Retraining) -> None:
    st.markdown(md(words.plain_sentence(result)))
    elements.table(words.plain_table(result))


def _leakage(result: Retraining) -> None:
    st.markdown(md(words.leakage_sentence(result)), help=define("leakage"))
    elements.table(words.leakage_table(result))
    names = result.network_effect.after.tally.names
    shown = controls.group_picker(result.network_effect.after, key="retrain-groups")
    for place, side, trial in zip(
        st.columns(2), ("No adversary", "This network"), (result.plain, result.trial), strict=True
    ):
        with place:
            st.markdown(f"**{side}**")
            picture = representation(trial.portrait, names, shown)
            elements.chart(
                picture, alt=f"{side}: people in the representation, by group", key=f"retrain-{side}"
            )
    people = counted(len(result.trial.portrait.groups), "held-out person", "held-out people")
    st.caption(f"A random sample of {people}. Where the colours mix, the representation hides the group.")
