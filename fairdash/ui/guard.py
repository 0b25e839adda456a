"""Showing bad input as a message or a question, in the place of whatever was refused."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from fairdash.errors import InputError, NeedsDecisionsError, NeedsThresholdError, NotOfferedError
from fairdash.questions import UnansweredError
from fairdash.ui import elements, state
from fairdash.ui.cutting import offer_cut
from fairdash.ui.questions import pending_questions
from fairdash.ui.text import md


@contextmanager
def guard() -> Iterator[None]:
    """Show what stops the block, and go on after it."""
    try:
        yield
    except UnansweredError as error:
        pending_questions(state.pending_change(error), key=f"question-{hash(error.questions[0].text)}")
    except NeedsDecisionsError as error:
        offer_cut(error.what)
    except (NeedsThresholdError, NotOfferedError) as error:
        elements.needs(error.message)
    except InputError as error:
        st.error(md(error.message), icon=":material/error:")
