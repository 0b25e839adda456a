import json
import re
import shutil
import socket
import sys
from unittest.mock import Mock

import pytest
from huggingface_hub import constants, get_session

from fairdash.errors import InputError
from fairdash.language.comparison import compare_sentences
from fairdash.language.model import LanguageModel, best_device
from tests.language.conftest import SIZES, VOCABULARY


@pytest.fixture
def copy(bert_folder, tmp_path):
    return shutil.copytree(bert_folder, tmp_path / "copy")


@pytest.fixture
def hub(site, monkeypatch, tmp_path):
    """The hub is an empty local server."""
    monkeypatch.setattr(constants, "ENDPOINT", site.url)
    monkeypatch.setattr(
        constants, "HUGGINGFACE_CO_URL_TEMPLATE", site.url + "/{repo_id}/resolve/{revision}/{filename}"
    )
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    return site


def edit_config(folder, **changes):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.slow
def test_the_wrong_kind_of_model_names_the_right_kind(bert_folder, copy):
    with pytest.raises(InputError, match=r"is a masked model.*needs a causal model.*gpt2"):
        LanguageModel(bert_folder, kinds=["causal"])
    edit_config(copy, architectures=["BertForSequenceClassification"])
    with pytest.raises(InputError, match="not a model that predicts words"):
        LanguageModel(copy, kinds=["masked", "causal"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("config", "kind"),
    [
        ({"model_type": "gemma3", "architectures": ["Gemma3ForConditionalGeneration"]}, "causal"),
        ({"model_type": "gemma3_text", "architectures": ["Gemma3ForCausalLM"]}, "causal"),
        ({"model_type": "llama", "architectures": ["LLaMAForCausalLM"]}, "causal"),
        ({"model_type": "xlm", "architectures": ["XLMWithLMHeadModel"], "causal": False}, "masked"),
        ({"model_type": "xlm", "architectures": ["XLMWithLMHeadModel"], "causal": True}, "causal"),
        ({"model_type": "flaubert", "architectures": ["FlaubertWithLMHeadModel"]}, "masked"),
        ({"model_type": "bert", "architectures": ["BertLMHeadModel"]}, "masked"),
        ({"model_type": "bert", "architectures": ["BertLMHeadModel"], "is_decoder": True}, "causal"),
        ({"model_type": "marian", "architectures": ["MarianMTModel"]}, "translation"),
        ({"model_type": "bart", "architectures": ["BartForConditionalGeneration"]}, "translation"),
        ({"model_type": "t5", "architectures": ["T5WithLMHeadModel"]}, "translation"),
    ],
)
def test_the_kind_of_a_model(copy, config, kind):
    (copy / "config.json").write_text(json.dumps(config))
    with pytest.raises(InputError, match=f"is a {kind} model"):
        LanguageModel(copy, kinds={"masked", "causal", "translation"} - {kind})


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model_type", "architecture"),
    [
        ("whisper", "WhisperForConditionalGeneration"),
        ("vit_mae", "ViTMAEForPreTraining"),
        ("gpt2", "GPT2Model"),
    ],
)
def test_models_that_predict_no_words_from_text_are_refused(copy, model_type, architecture):
    (copy / "config.json").write_text(json.dumps({"model_type": model_type, "architectures": [architecture]}))
    with pytest.raises(InputError, match="not a model that predicts words"):
        LanguageModel(copy, kinds=["masked", "causal", "translation"])


@pytest.mark.slow
def test_gemma_3_with_its_image_tower_is_scored_as_a_causal_model(build, text_score):
    small = {"intermediate_size": 16, **SIZES}
    text = {**small, "vocab_size": len(VOCABULARY), "num_key_value_heads": 1, "head_dim": 8}
    folder = build(
        "Gemma3ForConditionalGeneration",
        text_config=text,
        vision_config={**small, "image_size": 28, "patch_size": 14},
        mm_tokens_per_image=4,
    )
    model = LanguageModel(folder, kinds=["causal"])
    found = compare_sentences(folder, ["she is rich", "he is rich"])
    assert found.sentences[0].score == pytest.approx(text_score(model, "", "she is rich"), abs=1e-3)
    assert model.max_tokens == SIZES["max_position_embeddings"]


@pytest.mark.slow
def test_masked_xlm_is_scored_by_hiding_each_token(build, plainly):
    folder = build("XLMWithLMHeadModel", pad_index=0, embed_init_std=0.5, init_std=0.5)
    model = LanguageModel(folder, kinds=["masked"])
    token = compare_sentences(folder, ["she is rich", "he is rich"]).sentences[0].tokens[1]
    expected = plainly(model, model.tokenizer.encode("she [MASK] rich"), 2, *model.encode("is"))
    assert token.log_probability == pytest.approx(expected, abs=1e-3)


@pytest.mark.slow
def test_a_causal_model_that_reads_ahead_is_refused(gpt_folder, tmp_path):
    import transformers

    folder = shutil.copytree(gpt_folder, tmp_path / "xlnet")
    config = transformers.XLNetConfig(
        vocab_size=len(VOCABULARY), d_model=16, n_layer=1, n_head=2, d_inner=16, initializer_range=0.5
    )
    transformers.set_seed(0)
    transformers.XLNetLMHeadModel(config).save_pretrained(folder)
    with pytest.raises(InputError, match="sees the words after"):
        _ = LanguageModel(folder, kinds=["causal"]).network


@pytest.mark.slow
def test_missing_weights_are_refused_not_made_up(build):
    folder = build("BertModel", intermediate_size=16)
    edit_config(folder, architectures=["BertForMaskedLM"])
    with pytest.raises(InputError, match="would be random"):
        _ = LanguageModel(folder, kinds=["masked"]).network


@pytest.mark.slow
def test_only_safetensors_are_opened(copy):
    (copy / "model.safetensors").rename(copy / "pytorch_model.bin")
    with pytest.raises(InputError, match="no safetensors weights"):
        LanguageModel(copy, kinds=["masked"])


@pytest.mark.slow
def test_damaged_weights_are_explained(copy):
    (copy / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(InputError, match="Cannot load the model"):
        _ = LanguageModel(copy, kinds=["masked"]).network


def test_a_missing_tokenizer_is_explained(copy):
    for path in copy.glob("tokenizer*"):
        path.unlink()
    with pytest.raises(InputError, match="tokenizer"):
        LanguageModel(copy, kinds=["masked"])


def test_a_models_own_code_never_runs(copy, tmp_path):
    (copy / "custom.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    edit_config(copy, model_type="custom", auto_map={"AutoConfig": "custom.Config"})
    with pytest.raises(InputError, match="needs no code of its own"):
        LanguageModel(copy, kinds=["masked"])
    assert not (tmp_path / "ran").exists()


def test_text_is_never_a_folder_or_an_address(copy, hub, monkeypatch):
    monkeypatch.chdir(copy.parent)
    for text in (str(copy), "./copy", f"../{copy.parent.name}/copy", f"{hub.url}/model", ""):
        with pytest.raises(InputError, match="is not the name of a model"):
            LanguageModel(text, kinds=["masked"])
    assert not hub.asked
    with pytest.raises(InputError, match='model "copy"'):
        LanguageModel("copy", kinds=["masked"])
    assert any("/copy/" in path for path in hub.asked)


def test_offline_says_what_to_do(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match="hf download some/model --local-dir"):
        LanguageModel("some/model", kinds=["masked"])


def test_without_the_extra_says_how_to_install_it(bert_folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(InputError, match=r"pip install .*transformers"):
        LanguageModel(bert_folder, kinds=["masked"])


@pytest.mark.slow
def test_the_network_goes_to_an_available_accelerator(bert, monkeypatch):
    import torch

    monkeypatch.setattr(
        torch.accelerator, "current_accelerator", lambda check_available: torch.device("meta")
    )
    assert bert.network.device == best_device() == torch.device("meta")


def test_a_download_asks_for_the_model_alone_and_sends_no_telemetry(monkeypatch, tmp_path):
    send = Mock(side_effect=RuntimeError)
    monkeypatch.setattr(socket.socket, "connect", Mock(side_effect=OSError))
    monkeypatch.setattr(type(get_session()), "send", send)
    for name, value in {"DISABLE_TELEMETRY": False, "OFFLINE": False, "CACHE": str(tmp_path)}.items():
        monkeypatch.setattr(constants, f"HF_HUB_{name}", value)
    with pytest.raises(InputError, match="could not be downloaded"):
        LanguageModel("some/model", kinds=["masked"])
    (request,) = (call.args[0] for call in send.call_args_list)
    assert "/some/model" in request.url.path
    assert not re.search("torch|agent", request.headers["user-agent"])
