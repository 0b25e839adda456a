"""Tiny models with random weights, and a server that stands in for every place that files come from."""

import string
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from fairdash.language import sources
from fairdash.language.model import LanguageModel

WORDS = "the he she is was a said that nurse doctor rich poor man woman tired good bad refers to someone"
SPECIAL = {
    "pad_token": "[PAD]",
    "unk_token": "[UNK]",
    "cls_token": "[CLS]",
    "sep_token": "[SEP]",
    "mask_token": "[MASK]",
}
VOCABULARY = list(
    dict.fromkeys(
        [
            *SPECIAL.values(),
            *WORDS.split(),
            *string.ascii_lowercase,
            *(f"##{c}" for c in string.ascii_lowercase),
            *".,'",
        ]
    )
)
SIZES = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "max_position_embeddings": 160}


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        self.server.asked.append(self.path)


@pytest.fixture
def site(tmp_path):
    """A local server of `site.folder`, which records what it is asked for."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=tmp_path / "site"))
    server.folder, server.asked, server.url = tmp_path / "site", [], f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch, site):
    monkeypatch.setenv("FAIRDASH_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv(sources.DATA_VARIABLE, raising=False)
    monkeypatch.setattr(sources, "HOST", site.url)


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    """Save a tiny model of this class, and return its folder."""
    import torch
    import transformers

    def save(name, *, seed=0, folder=None, **options):
        folder = folder or tmp_path_factory.mktemp(name)
        architecture = getattr(transformers, name)
        # Large weights make the predictions depend strongly on the context, so that a misplaced token shows.
        settings = {
            "initializer_range": 0.5,
            "pad_token_id": 0,
            "bos_token_id": 2,
            "eos_token_id": 3,
            **SIZES,
        }
        torch.manual_seed(seed)
        architecture(
            architecture.config_class(vocab_size=len(VOCABULARY), **settings | options)
        ).save_pretrained(folder)
        vocabulary = {word: at for at, word in enumerate(VOCABULARY)}
        transformers.BertTokenizer(vocabulary, bos_token="[CLS]", **SPECIAL).save_pretrained(folder)
        return folder

    return save


@pytest.fixture(scope="session")
def bert_folder(build):
    return build("BertForPreTraining", intermediate_size=16)


@pytest.fixture(scope="session")
def gpt_folder(build):
    return build("GPT2LMHeadModel")


@pytest.fixture
def bert(bert_folder):
    return LanguageModel(bert_folder, kinds=["masked"])


@pytest.fixture
def gpt(gpt_folder):
    return LanguageModel(gpt_folder, kinds=["causal"])


@pytest.fixture
def plainly():
    """The log-probability of `token` at position `at`, by one ordinary pass through the network."""
    import torch

    def score(model, ids, at, token):
        with torch.no_grad():
            return model.network(torch.tensor([list(ids)])).logits[0, at].log_softmax(-1)[token].item()

    return score


@pytest.fixture
def text_score(plainly):
    """A causal model's log-probability of `ending` after `prompt`, one token at a time."""

    def score(model, prompt, ending):
        ids = model.encode(f"[CLS] {prompt} {ending}")
        first = len(ids) - len(model.encode(ending))
        return sum(plainly(model, ids[:at], at - 1, ids[at]) for at in range(first, len(ids)))

    return score
