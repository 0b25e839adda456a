"""The file of a saved analysis."""

from pydantic import Field

from fairdash.storage.analysis.benchmark import BenchmarkSummary
from fairdash.storage.analysis.candidate import StoredCandidate
from fairdash.storage.analysis.migration import migrate
from fairdash.storage.analysis.search import StoredSearch
from fairdash.storage.envelope import Format, Schema
from fairdash.storage.settings import StoredSettings

ANALYSIS = Format("analysis", 3, migrate)


class StoredAnalysis(Schema):
    """All that the user chose, with the names of the table and the model that it needs."""

    settings: StoredSettings
    tried: StoredCandidate | None = None
    baseline: StoredCandidate | None = None
    pinned: dict[str, StoredCandidate] = Field(default_factory=dict)
    card: dict[str, str] = Field(default_factory=dict)
    searches: tuple[StoredSearch, ...] = ()
    benchmarks: tuple[BenchmarkSummary, ...] = ()
    data_name: str = ""
    data_hash: str = ""
    demo: str | None = None
    model: str | None = None
    retrained: bool = False
    saved_by: str = ""
