import numpy as np
import onnx
import pytest
import skl2onnx
import torch
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from fairdash.errors import InputError
from fairdash.models.loading import NeedsTrust, as_model
from fairdash.storage.models import load_model, load_upload, model_from_bytes, model_to_bytes

NUMBERS = ("test", "years worked")
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")


@pytest.fixture
def matrix(applicants):
    return applicants[0][list(NUMBERS)].to_numpy(dtype=np.float32)


@pytest.mark.parametrize("zipmap", [True, False])
def test_onnx_with_named_columns_and_classes(zipmap, applicants, scores_of):
    frame = applicants[0].astype(dict.fromkeys(NUMBERS, "float32"))
    columns = make_column_transformer((OneHotEncoder(), ["job"]), (StandardScaler(), list(NUMBERS)))
    model = make_pipeline(columns, LogisticRegression()).fit(
        frame, np.where(applicants[1], "hired", "rejected")
    )
    graph = skl2onnx.to_onnx(model, frame[:1], options={"zipmap": zipmap})
    loaded = load_upload(graph.SerializeToString(), "m.onnx")
    scores = scores_of(loaded, positive=("hired",), values=("hired", "rejected"))
    assert scores == pytest.approx(model.predict_proba(frame)[:, 0], abs=1e-5)


@pytest.mark.parametrize("rows", [None, 7])
def test_onnx_with_one_matrix(rows, applicants, matrix, scores_of):
    model = LogisticRegression().fit(matrix, applicants[1])
    shape = skl2onnx.common.data_types.FloatTensorType([rows, 2])
    loaded = load_upload(skl2onnx.to_onnx(model, initial_types=[("x", shape)]).SerializeToString(), "m.onnx")
    assert scores_of(loaded, features=NUMBERS) == pytest.approx(model.predict_proba(matrix)[:, 1], abs=1e-5)


def test_onnx_cannot_make_the_server_read_another_file(applicants, matrix):
    graph = skl2onnx.to_onnx(LogisticRegression().fit(matrix, applicants[1]), matrix[:1])
    weights = graph.graph.initializer.add(name="w", data_location=onnx.TensorProto.EXTERNAL)
    weights.external_data.add(key="location", value="weights.bin")
    with pytest.raises(InputError, match="keeps its weights in other files"):
        load_upload(graph.SerializeToString(), "m.onnx")


def network(outputs, *last):
    torch.manual_seed(0)
    return torch.nn.Sequential(torch.nn.Linear(2, 4), torch.nn.Dropout(), torch.nn.Linear(4, outputs), *last)


@pytest.mark.parametrize(
    ("module", "finish"),
    [
        (network(1), lambda output: output.sigmoid()[:, 0]),
        (network(1, torch.nn.Sigmoid()), lambda output: output[:, 0]),
        (network(2), lambda output: output.softmax(1)[:, 1]),
        (network(2, torch.nn.LogSoftmax(1)), lambda output: output.exp()[:, 1]),
    ],
    ids=["logit", "probability", "logits", "log-probabilities"],
)
def test_a_live_torch_module(module, finish, matrix, scores_of):
    scores = scores_of(as_model(module, features=NUMBERS))
    assert module.training
    assert scores == pytest.approx(finish(module.eval()(torch.tensor(matrix))).detach().numpy(), abs=1e-5)


def export(module, path):
    rows = ({0: torch.export.Dim.DYNAMIC},)
    torch.export.save(torch.export.export(module, (torch.zeros(3, 2),), dynamic_shapes=rows), path)


@pytest.mark.slow
@pytest.mark.parametrize(
    "save",
    [torch.save, lambda module, path: torch.jit.script(module).save(path), export],
    ids=["pickled", "TorchScript", "exported"],
)
def test_torch_files_need_trust(save, matrix, scores_of, tmp_path):
    module, path = network(1).eval(), tmp_path / "m.pt2"
    save(module, path)
    with pytest.raises(NeedsTrust, match="PyTorch archive"):
        load_upload(path.read_bytes(), path.name, confirmed=True)
    expected = module(torch.tensor(matrix)).sigmoid()[:, 0].detach().numpy()
    assert scores_of(load_model(path, trust=True), features=NUMBERS) == pytest.approx(expected, abs=1e-5)


def test_weights_alone_are_refused_with_the_way_to_save(tmp_path):
    torch.save(network(1).state_dict(), tmp_path / "m.pt")
    with pytest.raises(InputError, match="weights without the network"):
        load_model(tmp_path / "m.pt", trust=True)


def test_a_network_trained_here_uploads_without_a_question(fixtures):
    content = (fixtures / "network_v1.fairdash").read_bytes()
    assert model_to_bytes(load_upload(content, "m.fairdash")) == model_to_bytes(
        model_from_bytes(content, "network")
    )


def test_text_for_a_numeric_input_is_named(scores_of):
    with pytest.raises(InputError, match='column "job" holds text'):
        scores_of(as_model(network(1)), features=("job", "test"))


def exported_file(module, path):
    export(module, path)
    return load_model(path, trust=True)


def traced_file(module, path):
    torch.jit.trace(module, torch.zeros(3, 2), check_trace=False).save(path)
    return load_model(path, trust=True)


def exported_object(module, path):
    return as_model(torch.export.export(module, (torch.zeros(3, 2),)))


@pytest.mark.slow
@pytest.mark.parametrize("opened", [exported_file, traced_file, exported_object])
@pytest.mark.parametrize(
    ("layer", "cause"), [(torch.nn.Dropout(0.1), "chance"), (torch.nn.BatchNorm1d(8), "the other rows")]
)
def test_a_network_fixed_in_training_mode_is_refused(opened, layer, cause, matrix, scores_of, tmp_path):
    torch.manual_seed(0)
    module = torch.nn.Sequential(torch.nn.Linear(2, 8), layer, torch.nn.Linear(8, 1))
    with pytest.raises(InputError, match=rf"depends on {cause}.*\.eval\(\)"):
        scores_of(opened(module.train(), tmp_path / "m.pt2"), features=NUMBERS)
    expected = module.eval()(torch.tensor(matrix)).sigmoid()[:, 0].detach().numpy()
    assert scores_of(opened(module, tmp_path / "m.pt2"), features=NUMBERS) == pytest.approx(
        expected, abs=1e-5
    )
