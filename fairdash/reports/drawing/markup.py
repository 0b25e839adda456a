"""Pictures and cards as HTML, for documents and pages alike. blocks.css styles them."""

from collections.abc import Container, Sequence
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from fairdash.analysis.comparison import Effect
from fairdash.charts.theme import colour, dash
from fairdash.criteria import Criterion
from fairdash.rates import RATES, Who
from fairdash.reports.before_after import moves_picture, rates_drawn, score_curves, tiles
from fairdash.reports.blocks import Cards, split_interval
from fairdash.reports.picture import INK, Picture

_DASHES = {"solid": "none", "dash": "7 4", "dot": "2 3", "dashdot": "7 3 2 3", "longdash": "12 4"}


@cache
def templates() -> Environment:
    """Of every HTML file and fragment, by their paths under `reports`. It escapes all text."""
    environment = Environment(
        loader=PackageLoader("fairdash.reports", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["INK"] = INK
    environment.filters |= {
        "kind": lambda block: type(block).__name__,
        "split": split_interval,
        "share": "{:.2%}".format,
        "colour": colour,
        "dashes": lambda group: _DASHES[dash(group)],
    }
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return environment


def _macros() -> Any:
    return templates().get_template("drawing/blocks.html").module


def block_html(block: Picture | Cards) -> str:
    return _macros().picture(block) if isinstance(block, Picture) else _macros().cards(block)


def before_after_html(
    effects: Sequence[Effect], criterion: Criterion, *, unsound: Container[Effect] = ()
) -> list[str]:
    """A frame for each effect. They share their groups and axes, so that one can glide into the next."""
    rates, first = rates_drawn(effects, criterion), effects[0]
    before = score_curves(first.old, rates[0])
    after = [
        score_curves(one.new, rates[0]) if one.new.scoring is not one.old.scoring else () for one in effects
    ]
    top = 1.05 * max((max(curve.shares) for curves in (before, *after) for curve in curves), default=1)
    title = "Where each group's scores lie"
    if RATES[rates[0]].among != Who.EVERYONE:
        title = f"Scores of {first.after.standard.words.among(rates[0])}"
    frames = []
    for effect, curves in zip(effects, after, strict=True):
        pictures = [
            moves_picture(effect, criterion, rate, most=12 // len(rates), beside=effects) for rate in rates
        ]
        sides = {side: some for side, some in (("Before", before), ("After", curves)) if some}
        scores = _macros().scores(title, sides, top) if curves else ""
        frames.append(
            str(
                _macros().before_after(
                    list(tiles(effect, criterion, sound=effect not in unsound)), pictures, scores
                )
            )
        )
    return frames
