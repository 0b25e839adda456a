"""The explorer as one HTML file that makes no request and stays under a megabyte."""

import base64
import hashlib
from pathlib import Path

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.publishing.published import Published
from fairdash.errors import InputError
from fairdash.reports.documents.withheld import hidden_failures
from fairdash.reports.drawing.assets import CONTROL_SCRIPT, CONTROL_STYLE, read
from fairdash.reports.drawing.markup import templates
from fairdash.reports.drawing.scene import Plain
from fairdash.reports.drawing.stops import MOST_STOPS
from fairdash.reports.explorer.contents import Contents
from fairdash.reports.explorer.disclosure import warning

MOST_BYTES = 1_000_000
FEWEST_STOPS = 10
# The verdicts at a stop are slow to work out, so room is kept for them until the number of stops is settled.
_VERDICT_BYTES = 400

_HERE = Path(__file__).parent
_SCRIPT = "\n".join([CONTROL_SCRIPT, read(_HERE, "exercise.js", "explorer.js"), "start();"])
_STYLE = "\n".join([CONTROL_STYLE, read(_HERE, "explorer.css")])


def author_warnings(analysis: Analysis) -> tuple[str, ...]:
    """What to know before passing the file on."""
    return warning(analysis.settings.min_cell), *hidden_failures(Published.of(analysis))


def to_html(contents: Contents) -> str:
    return render(contents, fitting_data(contents))


def fitting_data(contents: Contents, exercise: Plain | None = None) -> Plain:
    """The page's data, with as many stops as fit. An `exercise` adds its questions."""
    most_stops = MOST_STOPS
    while most_stops >= FEWEST_STOPS:
        data: Plain = contents.data(most_stops) | {"exercise": exercise}
        if len(render(contents, data).encode()) + _VERDICT_BYTES * len(data["scene"]["grid"]) < MOST_BYTES:
            return data | {"stopVerdicts": contents.stop_verdicts(data)}
        most_stops //= 2
    raise InputError(
        "With this many groups and options, or names this long, the explorer would be over 1 MB. Remove some "
        "pinned options, or merge or rename groups."
    )


def render(contents: Contents, data: Plain) -> str:
    text = contents.text
    if exercise := data["exercise"]:
        text = text | {
            "title": exercise["title"],
            "heading": exercise["title"],
            "introduction": exercise["introduction"],
        }
    return (
        templates()
        .get_template("explorer/explorer.html")
        .render(
            **text,
            data=data,
            script=_SCRIPT,
            style=_STYLE,
            script_hash=_hash(_SCRIPT),
            style_hash=_hash(_STYLE),
        )
    )


def _hash(source: str) -> str:
    """How the page's security policy names the one script and the one style that may run."""
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
