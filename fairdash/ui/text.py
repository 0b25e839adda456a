"""Showing users' text as they typed it."""

import html
import re

import streamlit as st


def md(text: object) -> str:
    """Escape text for anything that Streamlit renders as Markdown: labels, captions, alerts and tooltips."""
    # Screen readers get a label with its backslashes, so marks that mean nothing in Markdown go without.
    escaped = re.sub(r"(?![,%?])([!-/:-@\[-`{-~])", r"\\\1", " ".join(str(text).splitlines()))
    # Streamlit also rewrites arrows, emoji names and addresses after parsing. An invisible joiner stops that.
    return re.sub(r"(\\[:@](?=\S)|\\[<>~](?=\\[=-])|\\-(?=\\>|\\-(?!\S))|www)", "\\1\u2060", escaped)


def lead(text: str) -> None:
    """The sentence that answers the page's question, in large type."""
    st.html(f'<p class="fd-lead">{html.escape(text)}</p>')
