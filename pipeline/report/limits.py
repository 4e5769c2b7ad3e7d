"""The params that cut documents short in training, so that the report can track only those."""

from typing import Any

from pydantic import create_model

from latsum.section import Section

_SENTENCES, _WORDS, _SOURCE = "max_sentences", "max_words", "max_source_words"


def _only(*keys: str) -> type[Section]:
    fields: dict[str, Any] = dict.fromkeys(keys, (int, ...))
    return create_model("Limits", __base__=Section, **fields)


# By section: its system, and its limits. DVC needs each key to be in `params.yaml`, so these are
# only the template's, which `latsum sync` adds.
LIMITS = {
    "extractor": ("extract", _only(_SENTENCES, _WORDS)),
    "rewards": ("latent", _only(_SENTENCES)),
    "expect": ("expect", _only(_SENTENCES)),
    "extract_cnn": ("extract_cnn", _only(_SENTENCES, _WORDS)),
    "summarunner": ("summarunner", _only(_SENTENCES, _WORDS)),
    "refresh": ("refresh", _only(_SENTENCES, _WORDS)),
    "abstract": ("abstract", _only(_SOURCE)),
    "pointer": ("pointer_coverage", _only(_SOURCE)),
    "abstract_ml": ("abstract_rl", _only(_SOURCE)),
}
