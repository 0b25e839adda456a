import pytest

from fairdash.analysis.analysis import analyse
from fairdash.analysis.source import Source
from fairdash.data.demos import DEMOS
from fairdash.models.loading import as_model
from fairdash.settings import Settings


@pytest.fixture(scope="session")
def analysed():
    """Analyse a frame whose group is `g`. `model` may be a function of the frame."""

    def run(frame, model=None, policy=None, **settings):
        source = Source("test", frame, model=model and as_model(model))
        analysis = analyse(source, Settings(**{"protected": ("g",), **settings}))
        return analysis.with_policy(policy) if policy else analysis

    return run


@pytest.fixture(scope="session")
def hiring():
    return analyse(Source.of_demo("hiring"), DEMOS["hiring"].settings)
