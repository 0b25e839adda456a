"""The look that all charts share, on light and dark backgrounds."""

import html
from typing import Any

import plotly.graph_objects as go

# Okabe and Ito's colour-blind-safe palette without its yellow and black, then two of Paul Tol's. Not everyone can
# tell the second eight from those, so every mark also has a name, a symbol, a dash or a pattern.
PALETTE = (
    *("#0072B2", "#E69F00", "#CC79A7", "#009E73", "#56B4E9", "#D55E00", "#8877DD", "#999933"),
    *("#A6761D", "#17BECF", "#66A61E", "#E7298A", "#E3C500", "#6B8FA8", "#FF9D9A", "#AA4499"),
)
PATTERNS = ("", "/", ".", "x", "-", "\\", "+")
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "x", "star")
DASHES = ("solid", "dash", "dot", "dashdot", "longdash")
NEUTRAL = "#85888F"
MARK = PALETTE[6]
"""For things that are not groups. The first six groups do not have it."""
SCALE = ("#E8F1F8", "#0072B2")


def colour(group: int) -> str:
    """The colour of the group at this position, which is the same on every page."""
    return PALETTE[group % len(PALETTE)]


def symbol(group: int) -> str:
    return SYMBOLS[group % len(SYMBOLS)]


def bar_look(group: int) -> dict[str, Any]:
    """The marker of bars that only a legend names. Its colour and pattern set 112 groups apart."""
    shape = PATTERNS[group % len(PATTERNS)]
    return {"color": colour(group), "pattern": {"shape": shape, "fillmode": "overlay", "solidity": 0.25}}


def dash(group: int) -> str:
    return DASHES[group % len(DASHES)]


def plain(text: object) -> str:
    """Users' text as Plotly must get it to show it as typed, not as tags, maths or template fields."""
    return html.escape(str(text), quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


def figure(*, x: str = "", y: str = "", height: int = 320, **layout: Any) -> go.Figure:
    """An empty figure with axis titles. Its background and text take the page's colours."""
    base = {
        "template": {},
        "height": height,
        "margin": {"l": 10, "r": 16, "t": 30, "b": 10},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "legend": {"orientation": "h", "yanchor": "bottom", "y": 1.02, "x": 0},
        "xaxis": {"title": {"text": x}, "automargin": True, "gridcolor": "rgba(128,128,128,0.2)"},
        "yaxis": {"title": {"text": y}, "automargin": True, "gridcolor": "rgba(128,128,128,0.2)"},
    }
    return go.Figure(layout=base).update_layout(**layout) if layout else go.Figure(layout=base)
