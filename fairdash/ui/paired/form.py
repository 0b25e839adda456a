"""Setting up a paired test: its cases, what varies, the prompt and who answers, beside what would be asked."""

from functools import partial

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairdash.data.reading import read_table
from fairdash.prompting import preview
from fairdash.prompting.answers import with_results_of_upload
from fairdash.prompting.asking import Decider
from fairdash.prompting.cases import read_cases
from fairdash.prompting.demo import TOY_SCREENER, demo_cases
from fairdash.prompting.endpoint import ADDRESS_VARIABLE, EndpointDecider, configured_address
from fairdash.prompting.local import EXAMPLES, LocalDecider
from fairdash.prompting.prompts import Plan, example_wording
from fairdash.prompting.variations import Variation
from fairdash.prose import sentences
from fairdash.settings import Reading
from fairdash.ui import inputs, jobs
from fairdash.ui.downloads import download_csv
from fairdash.ui.guard import guard
from fairdash.ui.paired import session
from fairdash.ui.paired.marks import marked_html, side_by_side
from fairdash.ui.text import md

_DEMO, _OWN, _ANSWERS = "Demo CVs (synthetic)", "My own cases", "Answers to exported prompts"
_VARIED = {"names": "Names", "pronouns": "Pronouns", "age": "Age", "list": "My own names"}
_TOY, _LOCAL, _ENDPOINT, _NOBODY = (
    "A toy screener",
    "A Hugging Face model",
    "The endpoint",
    "Nobody: export the prompts",
)
_MOST_WORDINGS = 4


def new_test() -> None:
    st.markdown(
        "Does a model treat the same case differently under another name? Each case is put to it as every group."
    )
    left, right = st.columns(2, gap="large")
    with left.container(gap="xsmall"), guard():
        origin = _choice("Cases", [_DEMO, _OWN, _ANSWERS], key="paired-origin")
        if origin == _ANSWERS:
            _uploaded_answers()
        else:
            _cases_to_ask(right, is_demo=origin == _DEMO)
    with right:
        session.follow()


def _choice(label: str, options: list[str], *, key: str, **more: object) -> str:
    return inputs.kept(st.segmented_control, label, options, key=key, start=options[0], required=True, **more)


def _uploaded_answers() -> None:
    file = inputs.kept_file("The file of exported prompts, with its answers filled in", key="paired-answers")
    if file is not None and st.button("Judge the answers", type="primary"):
        session.open_answers(
            with_results_of_upload(read_table(file.getvalue(), file.name, Reading()).frame), file.name
        )
        st.rerun()


def _cases_to_ask(beside: DeltaGenerator, *, is_demo: bool) -> None:
    cases = demo_cases() if is_demo else _uploaded_cases()
    vary = _choice("What differs", list(_VARIED), key="paired-vary", format_func=_VARIED.get)
    variation = _own_names() if vary == "list" else Variation.built_in(vary)
    if cases is None or variation is None:
        beside.info("Upload the files, and sample prompts appear here. Nothing is asked until you press Run.")
        return
    wordings = _wordings(cases, variation)
    with beside.container(gap="xsmall"), guard():
        _before_running(Plan.of(cases, wordings, variation), is_demo=is_demo)


def _uploaded_cases() -> pd.DataFrame | None:
    files = inputs.kept_files(
        "A table with a row for each case, or a text, Word or PDF file for each", key="paired-cases"
    )
    if not files:
        return None
    key = [file.file_id for file in files]
    return inputs.once(
        "paired-table", key, lambda: read_cases([(file.name, file.getvalue()) for file in files])
    )


def _own_names() -> Variation | None:
    file = inputs.kept_file("A table with the columns name and group", key="paired-names")
    if file is None:
        return None
    return Variation.of_list(read_table(file.getvalue(), file.name, Reading()).frame)


def _wordings(cases: pd.DataFrame, variation: Variation) -> list[str]:
    slots = ", ".join(f"{{{slot}}}" for slot in dict.fromkeys([*variation.slots, *cases.columns[:20]]))
    tip = md(f"Use the prompt that your system really gets. These slots are filled in: {slots}.")
    box = partial(inputs.kept, st.text_area, height=140)
    first = box("Prompt", key="paired-prompt", start=example_wording(cases, variation), help=tip)
    with st.expander("Other wordings, to see whether a finding survives them"):
        others = [
            box(f"Wording {n}", key=f"paired-prompt-{n}", start="") for n in range(2, _MOST_WORDINGS + 1)
        ]
    return [first, *others]


def _before_running(plan: Plan, *, is_demo: bool) -> None:
    side_by_side(
        {group: f"<p>{marked_html(text)}</p>" for group, text in preview.marked_samples(plan).items()}
    )
    with st.container(horizontal=True):
        who = _who_answers(is_demo=is_demo)
        decider = _decider(who)
    adverse = _direction(plan, decider.selected if isinstance(decider, LocalDecider) else ())
    destination = decider.destination if decider else None
    st.markdown(f"**{md(preview.size_sentence(plan))}** {md(sentences(destination))}")
    if remarks := sentences(*preview.remarks(plan)):
        st.caption(md(remarks))
    if adverse is None:
        return
    if who == _NOBODY:
        download_csv(partial(plan.table, adverse=adverse), "prompts", "Download the prompts")
        st.caption(md(f"Fill in the last column, and upload the file under “{_ANSWERS}”."))
    elif st.button(
        "Run", type="primary", icon=":material/play_arrow:", disabled=not decider or jobs.running(session.JOB)
    ):
        assert decider is not None
        session.start(plan.table(adverse=adverse), decider)


def _who_answers(*, is_demo: bool) -> str:
    offered = {_TOY: is_demo, _ENDPOINT: configured_address(), _LOCAL: True, _NOBODY: True}
    options = [who for who, is_offered in offered.items() if is_offered]
    tip = f"To test a hosted model, start fairdash with its address in {ADDRESS_VARIABLE}. A page cannot name one."
    return inputs.kept(
        st.selectbox, "Who answers", options, key=f"paired-who-{options}", start=options[0], help=tip
    )


def _decider(who: str) -> Decider | None:
    """None for nobody, and while a model has yet to be named."""
    if who == _TOY:
        return TOY_SCREENER
    if who == _ENDPOINT:
        name = inputs.kept(st.text_input, "Its model", key="paired-endpoint-model", start="").strip()
        return EndpointDecider(name, str(configured_address())) if name else None
    if who == _LOCAL:
        return _local_decider()
    return None


def _local_decider() -> LocalDecider | None:
    """A name stays text, which the library never opens as a folder."""
    name = inputs.kept(
        st.selectbox,
        "Model",
        list(dict.fromkeys(filter(None, [*EXAMPLES, inputs.value("paired-model")]))),
        index=None,
        accept_new_options=True,
        placeholder="Choose, or type a name",
        help="A chat model or a text classifier on Hugging Face, by name. It is downloaded once.",
        key="paired-model",
        start=None,
    )
    with st.popover("Labels", help="For a classifier"):
        labels = inputs.kept(
            st.text_input, "The labels that count as a yes, with commas", key="paired-labels", start=""
        )
    selected = tuple(filter(None, map(str.strip, labels.split(","))))
    return LocalDecider(name, selected) if name else None


def _direction(plan: Plan, selected: tuple[str, ...]) -> bool | None:
    """Whether a yes is adverse. Where the prompt leaves a doubt, nothing is preselected."""
    is_open = preview.direction_is_open(plan, selected)
    answers = {answer.options["adverse"]: answer.text for answer in reversed(preview.DIRECTION.answers)}
    return inputs.kept(
        st.radio,
        preview.DIRECTION.text,
        list(answers),
        index=None,
        format_func=answers.get,
        horizontal=True,
        key=f"paired-adverse-{is_open}",
        start=None if is_open else False,
    )
