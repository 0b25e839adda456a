"""The kinds of file that commands write, each told by its content. Nothing heavy is imported here."""

import json
import re
import zipfile
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from fairdash.files import OutputKind

# The record that closes a document, and the last line of an explorer, in any markup.
_SIGNATURE = re.compile(rb"Made (by|with)\b.{1,60}fairdash \d", re.DOTALL)


def _json_in(path: Path) -> dict[str, Any]:
    with path.open("rb") as stream:
        if not stream.read(100).lstrip().startswith(b"{"):
            return {}
    return json.loads(path.read_bytes())


def _has_format(pattern: str, path: Path) -> bool:
    return bool(re.fullmatch(f"fairdash ({pattern})", str(_json_in(path).get("format"))))


def _is_report(path: Path) -> bool:
    import pandas as pd

    match path.suffix.lower():
        case ".json":
            return _has_format("report", path)
        case ".xlsx":
            text = pd.read_excel(path, sheet_name="Record", engine="calamine").to_csv().encode()
        case ".docx" | ".pptx" as ending:
            with zipfile.ZipFile(path) as archive:
                text = archive.read("word/document.xml" if ending == ".docx" else "docProps/core.xml")
        case _:
            text = path.read_bytes()
    return bool(_SIGNATURE.search(text))


def _is_result(path: Path) -> bool:
    return {"criterion", "baseline", "met"} <= _json_in(path).keys()


def _is_unanswered(path: Path) -> bool:
    """Answers were paid for, or typed in, so a table that has any is not replaced."""
    import pandas as pd

    table = pd.read_csv(path).set_index(["case", "prompt"]).filter(regex="^(adverse_)?answer$")
    return table.shape[1] == 1 and bool(table.isna().all(axis=None))


REPORT = OutputKind("a report by fairdash", _is_report)
ANALYSIS = OutputKind("a saved analysis", partial(_has_format, "analysis"))
POLICY = OutputKind("a policy", partial(_has_format, "policy"))
MODEL = OutputKind("a model saved by fairdash", partial(_has_format, ".* model|network"))
WORD_LISTS = OutputKind("a file of word lists", partial(_has_format, "word lists"))
PROMPTS = OutputKind("a table of prompts without answers, or of this very test", _is_unanswered)
RESULT = OutputKind("the result of a search or of retraining", _is_result)


def text_like(text: str) -> OutputKind:
    """An earlier export of these lines, which may have had more of them or fewer."""

    def matches(path: Path) -> bool:
        lines = zip(path.read_text(encoding="utf-8").splitlines(), text.splitlines(), strict=False)
        return all(old == new for old, new in lines)

    return OutputKind("an export of these lines", matches)


def table_with(added: Sequence[str], *, own: Sequence[str] = ()) -> OutputKind:
    """A table to which a command has added these columns.

    `own` are the columns of the table being read. Where one has an added column's name, the output keeps both
    under a prefix or suffix, so a table with only one of them is more of the user's data.
    """

    def matches(path: Path) -> bool:
        columns = _columns_of(path)
        return all(_count(name, columns) > _count(name, own) for name in added)

    return OutputKind(f"a table with {' and '.join(added)} added by fairdash", matches)


def _count(name: str, columns: Iterable[object]) -> int:
    return sum(bool(re.fullmatch(rf"(policy_)*{name}( \(original\))*", str(column))) for column in columns)


def _columns_of(path: Path) -> list[Any]:
    """Empty for a workbook with several sheets, which no command writes."""
    import pandas as pd
    import pyarrow.parquet

    match path.suffix.lower():
        case ".parquet":
            return pyarrow.parquet.read_schema(path).names
        case ".xlsx":
            sheet, *others = pd.read_excel(path, sheet_name=None, nrows=0, engine="calamine").values()
            return [] if others else list(sheet)
    return list(pd.read_csv(path, nrows=0))
