"""Uploading a model file. Nothing that could run code is ever opened."""

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from fairdash.analysis.source import Source
from fairdash.models.base import Model
from fairdash.models.foreign import ForeignModel, lacks_names
from fairdash.models.loading import ConfirmationNeeded, NeedsTrust, as_model
from fairdash.models.scoring import try_rows
from fairdash.prose import counted, listed
from fairdash.storage.models import load_upload
from fairdash.ui import inputs
from fairdash.ui.text import md

FORMATS = "skops, ONNX, XGBoost, LightGBM or one retrained here"


def model_uploader(source: Source, *, key: str = "model") -> Model | None:
    """The uploaded model, kept under `key`. Set-up asks for the columns of one that does not store their names."""
    file = inputs.kept_file(f"Model file: {FORMATS}", key=key)
    if file is None:
        inputs.forget(f"{key} ")
        return None
    model = _loaded(file, source, key)
    if model is None or lacks_names(model):
        return model
    return _tried(file, model, [], source, key)


def uploaded_model(file: UploadedFile, source: Source, *, slot: str) -> Model | None:
    """The model in `file`, or None while the user has a question to answer. It is kept under `slot`."""
    model = _loaded(file, source, slot)
    if model is None:
        return None
    columns: list[str] = []
    if lacks_names(model):
        columns = _ordered_columns(model, source, f"{slot} columns {file.file_id}")
        if not columns or model.width not in (None, len(columns)):
            return None
    return _tried(file, model, columns, source, slot)


def _tried(file: UploadedFile, model: Model, columns: list[str], source: Source, slot: str) -> Model:
    """The model with these columns, once it has scored a few rows of `source`."""

    def tried() -> Model:
        ready = as_model(model, features=columns)
        try_rows(ready, source.frame if source.test is None else source.test)
        return ready

    ready = inputs.once(f"{slot} tried", (file.file_id, columns, source.frame.dtypes.to_dict()), tried)
    st.caption(md(f"{file.name} scored a few rows. It reads {listed(ready.features, limit=12)}."))
    return ready


def _loaded(file: UploadedFile, source: Source, slot: str) -> Model | None:
    key = f"{slot} trusted"
    confirmed = inputs.value(key) == file.file_id

    def load() -> Model:
        table = "DATA" if source.demo else source.name
        with st.spinner(f"Loading {md(file.name)}"):
            return load_upload(file.getvalue(), file.name, confirmed=confirmed, table=table)

    try:
        return inputs.once(f"{slot} loaded", (file.file_id, confirmed), load)
    except ConfirmationNeeded as question:
        st.warning(md(question), icon=":material/shield:")
        st.button(
            "I trust this file: load it", key=f"ask-{key}", on_click=inputs.put, args=(key, file.file_id)
        )
    except NeedsTrust as refusal:
        st.error(md(refusal.advice), icon=":material/error:")
        st.code(refusal.command, language=None, wrap_lines=True)
    return None


def _ordered_columns(model: ForeignModel, source: Source, key: str) -> list[str]:
    count = counted(model.width, "column") if model.width else "columns"
    return inputs.kept(
        st.multiselect,
        f"This model does not store its columns' names. Choose its {count}, in the order it was fitted on",
        list(source.frame.columns),
        max_selections=model.width,
        key=key,
        start=[],
    )
