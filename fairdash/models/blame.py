"""Finding the cell on which another library's model fails, by asking it about fewer and fewer rows."""

from collections.abc import Callable, Iterator
from contextlib import suppress

import pandas as pd

from fairdash.data.values import as_text
from fairdash.errors import InputError
from fairdash.prose import listed

_TRIED_ROWS = 20


def faulty_cell(run: Callable[[pd.DataFrame], object], rows: pd.DataFrame) -> str | None:
    """A sentence that names the first row on which `run` fails, and its column. None if no one cell is at fault."""

    def works(some: pd.DataFrame) -> bool:
        for spelled in (some, some.apply(_as_read_alone)):
            with suppress(InputError):
                run(spelled)
                return True
        return False

    bad = rows
    while len(bad) > 1:
        half = len(bad) // 2
        bad = bad.iloc[half:] if works(bad.iloc[:half]) else bad.iloc[:half]
    good = None if works(bad) else next(filter(works, _stand_ins(rows, bad)), None)
    if good is None:
        return None
    for name, value in bad.iloc[0].items():
        if not works(good.assign(**{str(name): bad[name].set_axis(good.index)})):
            found = "no value" if pd.isna(value) else listed([as_text(value)])
            return f'Data row {bad.index[0] + 1} has {found} in "{name}", which the model cannot take.'
    return f"The model cannot take data row {bad.index[0] + 1}."


def _as_read_alone(values: pd.Series) -> pd.Series:
    """One word makes text of a whole column of numbers. Without its row, they would have been read as numbers."""
    if not pd.api.types.is_string_dtype(values.dtype):
        return values
    numbers = pd.to_numeric(values, errors="coerce")
    return numbers if numbers.count() == values.count() > 0 else values


def _stand_ins(rows: pd.DataFrame, bad: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Rows that the model may take: others of the table, or else the bad one with zeros in it."""
    for place in range(min(len(rows), _TRIED_ROWS)):
        yield rows.iloc[[place]]
    filled = bad.assign(**{name: 0 for name in bad if bad[name].hasnans})
    yield filled
    for name in bad.select_dtypes(exclude="number"):
        yield filled.assign(**{name: 0})
