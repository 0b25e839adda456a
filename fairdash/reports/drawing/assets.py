"""The scripts and styles, joined as a page needs them."""

from pathlib import Path


def read(folder: Path, *names: str) -> str:
    return "\n".join((folder / name).read_text("utf-8") for name in names)


_HERE = Path(__file__).parent
PICTURES_STYLE = read(_HERE, "pictures.css")
BLOCKS_STYLE = read(_HERE, "blocks.css")
MARK = _HERE / "mark.svg"
PARTS_SCRIPT = read(_HERE, "parts.js")
CONTROL_STYLE = read(_HERE, "pictures.css", "drag.css")
CONTROL_SCRIPT = read(_HERE, "sums.js", "parts.js", "cards.js", "curve.js", "drag.js")
