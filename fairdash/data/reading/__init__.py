"""Files as people really save them, turned into tables."""

from fairdash.data.reading.formats import read_path, read_table
from fairdash.data.reading.joining import join_scores, shared_ids
from fairdash.data.reading.stacking import name_of, read_paths, read_tables
from fairdash.data.reading.table import LoadedTable

__all__ = [
    "LoadedTable",
    "join_scores",
    "name_of",
    "read_path",
    "read_paths",
    "read_table",
    "read_tables",
    "shared_ids",
]
