"""skops files: scikit-learn models stored without code."""

import io
import json
import re
import zipfile
from collections.abc import Iterator
from importlib.metadata import version
from typing import Any

from fairdash.errors import InputError
from fairdash.prose import listed

# Plain data, or settings that scoring never calls.
_HARMLESS = re.compile(
    r"numpy\.dtype|collections\.(OrderedDict|defaultdict)|sklearn\.utils\._bunch\.Bunch"
    r"|sklearn\.compose\._column_transformer\.make_column_selector"
    r"|sklearn\.(model_selection\._split|neural_network\._stochastic_optimizers|calibration)\.\w+"
    r"|sklearn\.model_selection\._classification_threshold\.\w+"
    r"|sklearn\.utils\._metadata_requests\.(Method)?MetadataRequest"
    r"|sklearn\.metrics\._(scorer|ranking|classification|regression)\.\w+"
    r"|sklearn\.feature_selection\._(univariate_selection|mutual_info)\.\w+"
)
# These run no code from the file, but compiled code follows their indices unchecked.
_NEEDS_CONFIRMATION = re.compile(
    r"sklearn\.tree\._tree\.Tree|sklearn\.ensemble\._hist_gradient_boosting\.predictor\.TreePredictor"
    r"|sklearn\.neighbors\._(kd|ball)_tree\.\w+Tree|sklearn\.metrics\._dist_metrics\.\w+Distance(32|64)?"
    r"|functools\.partial|sklearn\.utils\.validation\.check_array"
    r"|scipy\.interpolate\._bsplines\.BSpline|scipy\._lib\.array_api_compat\.numpy\._aliases\.asarray"
    r"|xgboost\.(core\.Booster|sklearn\.XGB\w+)|lightgbm\.(basic\.Booster|sklearn\.LGBM\w+)"
)
_READS_FILES = re.compile(r"sklearn\.feature_extraction\.text")


class ConfirmationNeeded(InputError):
    """The file holds only standard parts, but some could crash the program if the file were forged."""


def unusual_types(content: bytes) -> tuple[list[str], list[str]]:
    """The types in the file that need a confirmation, and those that need full trust."""
    import skops.io

    found = [name for name in skops.io.get_untrusted_types(data=content) if not _HARMLESS.fullmatch(name)]
    standard = [name for name in found if _NEEDS_CONFIRMATION.fullmatch(name)]
    foreign = [name for name in found if name not in standard]
    schema = zipfile.ZipFile(io.BytesIO(content)).read("schema.json")
    if _READS_FILES.search(schema.decode()) and "filename" in _strings(json.loads(schema)):
        foreign.append("a text vectorizer that opens files")
    return standard, foreign


def saved_by(content: bytes) -> str | None:
    """The scikit-learn version that wrote the file, if it is not the installed one."""
    schema = zipfile.ZipFile(io.BytesIO(content)).read("schema.json").decode()
    found = re.search(r'"_sklearn_version": \{[^}]*"content": "\\"([\w.]+)\\""', schema)
    return found[1] if found and found[1] != version("scikit-learn") else None


def _strings(node: Any) -> Iterator[object]:
    if isinstance(node, dict) and node.get("is_json"):
        yield json.loads(node["content"])
    elif isinstance(node, dict | list):
        for inner in node.values() if isinstance(node, dict) else node:
            yield from _strings(inner)


def confirmation(name: str, types: list[str]) -> ConfirmationNeeded:
    return ConfirmationNeeded(
        f'"{name}" holds standard model parts ({listed(kind.rpartition(".")[2] for kind in types)}). It '
        "contains no program code, but a forged file of this kind could crash or subvert the dashboard. "
        "Load it only if you know where it came from."
    )


def read_skops(content: bytes) -> Any:
    """The stored object. The caller has checked `unusual_types`."""
    import skops.io

    return skops.io.loads(content, trusted=skops.io.get_untrusted_types(data=content))


def write_skops(estimator: Any) -> bytes:
    """The estimator as a file, which `unusual_types` may yet find unsafe."""
    import skops.io

    return skops.io.dumps(estimator, compression=zipfile.ZIP_DEFLATED)
