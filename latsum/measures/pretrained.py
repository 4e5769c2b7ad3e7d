"""Loading a Hugging Face model by name or from a folder. It never runs the model's own code."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import try_to_load_from_cache
from tqdm import tqdm
from transformers.utils import logging as transformers_logging

from latsum.errors import LatsumError

_ROWS_AT_ONCE = 256
_NO_LIMIT = 10**6  # a tokenizer that was saved without its limit gives a huge one


@contextmanager
def loading(model: str, measure: str) -> Iterator[None]:
    """The library lists every weight that a checkpoint holds in excess, which is no fault."""
    verbosity = transformers_logging.get_verbosity()
    transformers_logging.set_verbosity_error()
    hook = transformers_logging.set_tqdm_hook(_only_in_a_terminal)
    try:
        yield
    except LatsumError:
        raise
    except Exception as error:  # each file format and the network raise errors of their own
        cause = " ".join(str(error).split())[:400]
        raise LatsumError(
            f"Cannot load the model {model!r} for {measure}. Check its name and the connection to "
            f"Hugging Face, or give a folder that holds it: {measure}:FOLDER. ({cause})"
        ) from error
    finally:
        transformers_logging.set_verbosity(verbosity)
        transformers_logging.set_tqdm_hook(hook)


def _only_in_a_terminal(bar: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    return bar(*arguments, **options | {"disable": None, "leave": False})


def device_named(name: str) -> str:
    return ("cuda" if torch.cuda.is_available() else "cpu") if name == "auto" else name


def in_parts(rows: Sequence[int], measure: str) -> Iterator[list[int]]:
    """Parts bound the memory. A terminal shows the progress."""
    with tqdm(total=len(rows), desc=measure, unit=" rows", disable=None, delay=3) as progress:
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            yield (part := list(rows[start : start + _ROWS_AT_ONCE]))
            progress.update(len(part))


def signed(model: str) -> str:
    """A name on the Hub can come to hold other weights, and its commit cannot."""
    cached = None if Path(model).is_dir() else try_to_load_from_cache(model, "config.json")
    return f"model:{model}" + (
        f"@{Path(cached).parent.name[:7]}" if isinstance(cached, str) else ""
    )


def window_of(tokenizer: Any, config: Any) -> int:
    """The most tokens that the model reads at once."""
    positions = getattr(config, "max_position_embeddings", None) or 512
    if tokenizer.model_max_length < _NO_LIMIT:
        return int(min(tokenizer.model_max_length, positions))
    return int(positions - 2 * ("roberta" in config.model_type))  # it numbers positions from 2
