"""Where benchmark files come from: an upload, a path, a folder named in the environment, or their authors."""

import csv
import io
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from fairdash.errors import InputError, missing_extra
from fairdash.files import read_bytes
from fairdash.language.cache import cache_folder
from fairdash.prose import listed

DATA_VARIABLE = "FAIRDASH_LANGUAGE_DATA"
HOST = "https://raw.githubusercontent.com"

Data = Path | Mapping[str, bytes] | None
"""A file or folder, uploads by file name, or None for the usual places."""


@dataclass(frozen=True)
class BenchmarkFiles:
    """One benchmark's files. The first is the main one, which a file of any name can stand for."""

    folder: str
    address: str
    hashes: Mapping[str, str]


CROWS_PAIRS = BenchmarkFiles(
    "crows_pairs",
    "nyu-mll/crows-pairs/8aaac11c485473159ec9328a65253a5be9a479dc/data",
    {"crows_pairs_anonymized.csv": "dfb36986ce0502abbaf7055b9176da3d08d48e07df1251991b5dfbcbceab9d0c"},
)
STEREOSET = BenchmarkFiles(
    "stereoset",
    "moinnadeem/StereoSet/ead7d086a64a192a1eca88e0dd2fd163de375218/data",
    {"dev.json": "73a0f31b711688112602e4c3ac6ab1e1a7cadcdd67df6c6fd55501c889676c90"},
)
WINOGENDER = BenchmarkFiles(
    "winogender",
    "rudinger/winogender-schemas/1c7f8b481ad8a234b41e9f76a424d6e856e13f7f/data",
    {
        "all_sentences.tsv": "bd69da16bf228cb8df63fd0843aec2d8b5c36a7f21bf8c7b168bcc83932556c8",
        "templates.tsv": "496f2e2dc77296bcebcdd8865a8dc5715ce22b772de9abb5f531d5b3114c48a0",
        "occupations-stats.tsv": "3f7f37c16381a70571356982ea7fe613ac700ad04a6d3b19b9f2be18248df567",
    },
)
WINOMT = BenchmarkFiles(
    "winomt",
    "gabrielStanovsky/mt_gender/586292861cf2efdda2dec03c69c3408995a8b293/data/aggregates",
    {
        "en.txt": "11797c54a74876c4ae63d029e88ec35ded8ee335251c51ff861f8790a7e258af",
        "en_pro.txt": "ed06dd39ca549f8766e4958de15afe706e4f3185c1ec580125d0c71b9f530064",
        "en_anti.txt": "da3e5744ed70481c80333a082f06fa6696be5db20c12a48a74845b245ce502e1",
    },
)
_OTHER_NAMES = {"dev.json": ["dev_rebuilt.json"]}


def read_texts(origin: BenchmarkFiles, data: Data) -> list[str]:
    """The text of each of the benchmark's files. Nothing is downloaded once the user has named a place."""
    if data is None and os.environ.get(DATA_VARIABLE):
        data = Path(os.environ[DATA_VARIABLE])
    if data is None:
        contents = [_download(origin, name) for name in origin.hashes]
    elif isinstance(data, Path):
        contents = [read_bytes(_find(origin, name, data)) for name in origin.hashes]
    else:
        contents = [_uploaded(origin, name, data) for name in origin.hashes]
    return [decode(content, name) for content, name in zip(contents, origin.hashes, strict=True)]


def decode(content: bytes, name: str) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f'The file for "{name}" is not UTF-8 text. Save it as UTF-8.') from error


def read_table(
    text: str, name: str, columns: Sequence[str], *, tabs: bool = False, header: bool = True
) -> pd.DataFrame:
    """A table of text in which `columns` are present and filled."""
    remedy = f"Give a file laid out like the authors' {name}."
    try:
        table = pd.read_csv(
            io.StringIO(text),
            sep="\t" if tabs else ",",
            quoting=csv.QUOTE_NONE if tabs else csv.QUOTE_MINIMAL,
            names=None if header else columns,
            dtype=str,
            keep_default_na=False,
        ).fillna("")
    except ValueError as error:
        raise InputError(f'The file for "{name}" is not a table: {str(error).strip()}. {remedy}') from error
    if missing := [column for column in columns if column not in table]:
        raise InputError(f'The file for "{name}" has no column {listed(missing)}. {remedy}')
    if table.empty:
        raise InputError(f'The file for "{name}" has no rows. {remedy}')
    table = table.reset_index(drop=True)
    for column in columns:
        require(table[column].str.strip() != "", name, f'has nothing under "{column}"')
    return table


def require(valid: pd.Series, name: str, fault: str) -> None:
    """Refuse the file at its first row that is not `valid`."""
    if not valid.all():
        row = int(valid.to_numpy().argmin()) + 1
        raise InputError(f'Row {row:,} of the file for "{name}" {fault}. Correct it or remove it.')


def _find(origin: BenchmarkFiles, name: str, path: Path) -> Path:
    if not path.exists():
        raise InputError(
            f'"{path}" does not exist. Check the path, or the {DATA_VARIABLE} variable.', option="data"
        )
    if path.is_file() and name == next(iter(origin.hashes)):
        return path
    folder = path.parent if path.is_file() else path
    for place in (folder / origin.folder, folder):
        for spelling in (name, *_OTHER_NAMES.get(name, [])):
            if (place / spelling).is_file():
                return place / spelling
    raise InputError(
        f'"{name}" is neither in "{folder}" nor in its "{origin.folder}" folder. '
        f"Save it there from {HOST}/{origin.address}/{name}"
    )


def _uploaded(origin: BenchmarkFiles, name: str, uploads: Mapping[str, bytes]) -> bytes:
    if name in uploads:
        return uploads[name]
    others = [content for given, content in uploads.items() if given not in origin.hashes]
    if name == next(iter(origin.hashes)) and len(others) == 1:
        return others[0]
    raise InputError(f'"{name}" is not among the uploads. This benchmark needs {listed(origin.hashes)}.')


def _download(origin: BenchmarkFiles, name: str) -> bytes:
    try:
        import pooch
    except ImportError as error:
        raise missing_extra("language", "Downloading a benchmark") from error
    address = f"{HOST}/{origin.address}/{name}"
    folder = cache_folder() / "benchmarks" / origin.folder
    remedy = (
        f"Save {listed(origin.hashes)} from {HOST}/{origin.address}/ in one folder. Then upload them on the "
        f"Language page, give the folder as the data, or name it in the {DATA_VARIABLE} environment variable."
    )
    pooch.get_logger().setLevel("WARNING")
    try:
        return read_bytes(pooch.retrieve(address, origin.hashes[name], fname=name, path=folder))
    except OSError as error:
        raise InputError(
            f'Could not download "{name}": is this computer offline? {remedy}', option="data"
        ) from error
    except ValueError as error:
        raise InputError(
            f'The downloaded "{name}" differs from the published file, so it was discarded. {remedy}',
            option="data",
        ) from error
