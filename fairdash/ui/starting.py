"""What the dashboard starts on, when it is given a table."""

from fairdash.api.opening import Opening
from fairdash.questions import UnansweredError
from fairdash.ui.workspace import Pending, Start


def start_of(opening: Opening) -> Start:
    """Without its groups the table waits on the set-up page. Any other questions are asked before the first page."""
    if not opening.stated.protected:
        return opening.source, opening.stated
    try:
        return opening.open(opening.stated)
    except UnansweredError as error:
        source = opening.source
        return Pending(
            source.name, error.questions, opening.stated, opening.open, elsewhere=True, launched=source
        )
