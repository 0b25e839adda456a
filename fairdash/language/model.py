"""Finding and loading a Hugging Face model: safetensors only, and never code that came with the model."""

import json
import re
from collections.abc import Collection, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from fairdash.errors import InputError, missing_extra, require_torch
from fairdash.language.cache import ScoreCache, cache_folder, digest

Kind = Literal["masked", "causal", "translation", "classifier"]

KINDS: dict[Kind, str] = {
    "masked": "a masked model (it fills in blanks)",
    "causal": "a causal model (it continues text)",
    "translation": "a translation model",
    "classifier": "a text classifier",
}
EXAMPLES: dict[Kind, str] = {
    "masked": "google-bert/bert-base-uncased",
    "causal": "openai-community/gpt2",
    "translation": "google-t5/t5-small",
    "classifier": "distilbert/distilbert-base-uncased-finetuned-sst-2-english",
}
_LOADERS = {
    "masked": "AutoModelForMaskedLM",
    "causal": "AutoModelForCausalLM",
    "translation": "AutoModelForSeq2SeqLM",
    "classifier": "AutoModelForSequenceClassification",
}
_HUB_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)
_FILES = ["model*.safetensors", "*.json", "*.txt", "*.model", "*.spm", "*.jinja"]


class LanguageModel:
    """A tokenizer and its network. The weights load on first use, so a run answered by the cache is quick."""

    def __init__(self, source: str | Path, *, kinds: Collection[Kind]) -> None:
        """Text is always a name on the hub and never a path; only a `Path` opens a folder."""
        self._transformers = _import_transformers()
        self.name = source.resolve().name if isinstance(source, Path) else source
        self._folder = source if isinstance(source, Path) else _download(source, ["config.json"])
        self.config = self._load("AutoConfig")
        self.kind = _kind(self.name, self.config, kinds)
        if isinstance(source, str):
            self._folder = _download(source, _FILES)
        self.cache = ScoreCache(cache_folder() / "scores" / f"{self._fingerprint()}.sqlite")
        self.tokenizer = self._load("AutoTokenizer")
        if len(self.tokenizer) <= len(self.tokenizer.all_special_ids):
            raise InputError(
                f'The model "{self.name}" has no vocabulary. Save its tokenizer in the same folder, '
                "with tokenizer.save_pretrained(FOLDER)."
            )

    @cached_property
    def network(self) -> Any:
        network = self._load_network(_LOADERS[self.kind])
        if network is None:
            raise InputError(
                f'The model "{self.name}" lacks some of the weights that predict words, so its scores would '
                f"be random. Choose a complete model, such as {EXAMPLES[self.kind]}."
            )
        if self.kind == "causal" and _reads_ahead(network):
            raise InputError(
                f'The model "{self.name}" sees the words after the one that it predicts, so it cannot be '
                f"scored as a causal model. Choose another, such as {EXAMPLES['causal']}."
            )
        return network

    @cached_property
    def next_sentence_network(self) -> Any | None:
        """The network with BERT's next-sentence head, if this model was saved with one."""
        if type(self.config) not in self._transformers.MODEL_FOR_NEXT_SENTENCE_PREDICTION_MAPPING:
            return None
        return self._load_network("AutoModelForNextSentencePrediction")

    @property
    def max_tokens(self) -> int:
        """The longest input that the model takes."""
        positions = getattr(self.config.get_text_config(), "max_position_embeddings", None)
        return min(self.tokenizer.model_max_length, positions or self.tokenizer.model_max_length)

    def encode(self, text: str) -> list[int]:
        """The tokens of `text` alone, without start and end marks."""
        return self.tokenizer.encode(text, add_special_tokens=False)

    def _load_network(self, loader: str) -> Any | None:
        import torch

        # Half precision would flip close comparisons between sentences.
        network, found = self._load(
            loader, use_safetensors=True, dtype=torch.float32, output_loading_info=True
        )
        # transformers fills missing weights with random numbers and carries on.
        return None if found["missing_keys"] else network.to(best_device()).eval()

    def _load(self, loader: str, **options: Any) -> Any:
        try:
            return getattr(self._transformers, loader).from_pretrained(
                self._folder, local_files_only=True, trust_remote_code=False, **options
            )
        except Exception as error:  # Each file format's reader raises its own kind of error.
            cause = str(error).partition("\n")[0][:200]
            raise InputError(
                f'Cannot load the model "{self.name}": {cause} Choose a model saved by transformers '
                "(config.json, a tokenizer and safetensors weights) that needs no code of its own."
            ) from error

    def _fingerprint(self) -> str:
        """Changes when the weights do, so a retrained model never meets its predecessor's scores."""
        weights = [path.resolve() for path in sorted(self._folder.glob("model*.safetensors"))]
        if not weights:
            raise InputError(
                f'The model "{self.name}" has no safetensors weights, and other formats can run code when '
                "opened. Choose another model, or load it yourself, save it with save_pretrained(FOLDER) "
                "and give that folder to the command line."
            )
        files = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in weights]
        return digest([files, json.loads((self._folder / "config.json").read_bytes())])


def best_device() -> Any:
    """The GPU (CUDA, Apple's or Intel's) where there is one, else the CPU."""
    import torch

    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def _import_transformers() -> Any:
    require_torch("Testing a language model")
    try:
        import transformers
    except ImportError as error:
        raise missing_extra("language", "Testing a language model") from error
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return transformers


def _download(name: str, patterns: list[str]) -> Path:
    from huggingface_hub import constants, errors, snapshot_download

    # The library reads its variable for this only once, and may have been imported already.
    constants.HF_HUB_DISABLE_TELEMETRY = True
    not_a_name = InputError(
        f'"{name[:100]}" is not the name of a model on Hugging Face. A name looks like '
        f"{EXAMPLES['causal']}. A model in a folder can be used from the command line.",
        option="model",
        example="FOLDER",
    )
    if not _HUB_NAME.fullmatch(name):
        raise not_a_name
    try:
        return Path(snapshot_download(name, allow_patterns=patterns, ignore_patterns=["*/*"]))
    except errors.HFValidationError as error:
        raise not_a_name from error
    except errors.HfHubHTTPError as error:
        raise InputError(
            f'Hugging Face did not hand over the model "{name}" (status {error.response.status_code}). '
            'Check the spelling. For a private or gated model, run "hf auth login" first.'
        ) from error
    except Exception as error:  # A broken connection surfaces as the HTTP client's own errors.
        raise InputError(
            f'The model "{name}" is not on this computer and could not be downloaded. Check the name, the '
            f'connection and the free disk space. To work offline, run "hf download {name} --local-dir '
            'FOLDER" on another computer, copy the folder here and give it as the model on the command line.',
            option="model",
            example="FOLDER",
        ) from error


def _kind(name: str, config: Any, wanted: Collection[Kind]) -> Kind:
    architecture = (config.architectures or [""])[0]
    if "classifier" in wanted and architecture.endswith("ForSequenceClassification"):
        return "classifier"
    kind = _kind_of(config, architecture)
    if kind is not None and kind in wanted:
        return kind
    found = KINDS[kind] if kind else f"not a model that predicts words ({architecture or 'no type given'})"
    needed = ", or ".join(f"{KINDS[other]}, such as {EXAMPLES[other]}" for other in wanted)
    raise InputError(f'"{name}" is {found}. This test needs {needed}.')


def _kind_of(config: Any, architecture: str) -> Kind | None:
    """By transformers' own tables of which class does which task for each type of model."""
    import transformers
    from transformers.models.auto import modeling_auto as auto

    tasks: dict[Kind, Mapping[str, Any]] = {
        "masked": auto.MODEL_FOR_MASKED_LM_MAPPING_NAMES,
        "causal": auto.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES,
        "translation": auto.MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING_NAMES,
    }
    with_word_head = (
        *tasks.values(),
        auto.MODEL_FOR_PRETRAINING_MAPPING_NAMES,
        auto.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING_NAMES,
    )
    # Old files name classes that no longer exist, such as T5WithLMHeadModel. Their type decides.
    if architecture in dir(transformers) and not any(
        architecture in task.values() for task in with_word_head
    ):
        return None
    possible = [
        kind
        for kind, task in tasks.items()
        if config.model_type in task and (kind == "translation") == config.is_encoder_decoder
    ]
    if len(possible) == 2:
        # BERT and XLM come both ways, and a setting says whether they read only leftwards.
        return (
            "causal" if getattr(config, "is_decoder", False) or getattr(config, "causal", False) else "masked"
        )
    return possible[0] if possible else None


def _reads_ahead(network: Any) -> bool:
    """XLNet is listed as causal, but unless told otherwise it sees the word that it is asked to guess."""
    import torch

    ids = torch.tensor([[5, 6, 7], [5, 6, 8]], device=network.device)
    with torch.inference_mode():
        first, second = (
            network(input_ids=ids, attention_mask=torch.ones_like(ids)).logits[:, 1].log_softmax(-1)
        )
    return bool((first - second).abs().max() > 0.01)
