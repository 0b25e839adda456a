"""A licence as Hugging Face's metadata must give it. The Hub refuses a card with any other identifier."""

import re

# From huggingface.co/docs/hub/repositories-licenses.
_IDENTIFIERS = """
afl-3.0 agpl-3.0 apache-2.0 artistic-2.0 bigcode-openrail-m bigscience-bloom-rail-1.0 bigscience-openrail-m bsd
bsd-2-clause bsd-3-clause bsd-3-clause-clear bsl-1.0 c-uda cc cc-by-2.0 cc-by-2.5 cc-by-3.0 cc-by-4.0 cc-by-nc-2.0
cc-by-nc-3.0 cc-by-nc-4.0 cc-by-nc-nd-3.0 cc-by-nc-nd-4.0 cc-by-nc-sa-2.0 cc-by-nc-sa-3.0 cc-by-nc-sa-4.0 cc-by-nd-4.0
cc-by-sa-3.0 cc-by-sa-4.0 cc0-1.0 cdla-permissive-1.0 cdla-permissive-2.0 cdla-sharing-1.0 creativeml-openrail-m
deepfloyd-if-license ecl-2.0 epl-1.0 epl-2.0 etalab-2.0 eupl-1.1 gemma gfdl gpl gpl-2.0 gpl-3.0 isc lgpl lgpl-2.1
lgpl-3.0 lgpl-lr llama2 lppl-1.3c mit mpl-2.0 ms-pl ncsa odbl odc-by ofl-1.1 openrail openrail++ osl-3.0 other pddl
postgresql unknown unlicense wtfpl zlib
"""


def identifier(text: str) -> str:
    return re.sub(r"[^a-z0-9.]+", "-", text.lower()).strip("-.")


def _key(text: str) -> str:
    """The same for "Apache License, Version 2.0", "Apache 2" and "apache-2.0"."""
    return re.sub(r"\b(the|licen[cs]e|version|gnu)\b|v(?=\d)|\.0\b|\.$|[\s,_-]", "", text.lower())


_BY_KEY = {_key(name): name for name in _IDENTIFIERS.split()}


def licence_metadata(text: str) -> dict[str, str]:
    """Terms that have no identifier are "other", under their own name."""
    if not text:
        return {}
    if known := _BY_KEY.get(_key(text)):
        return {"license": known}
    name = identifier(text[:60])
    return {"license": "other"} | ({"license_name": name} if name else {})
