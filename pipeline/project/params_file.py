"""Write `params.yaml` from the sections' classes, and edit it without losing a comment."""

import ast
import inspect
import io
import logging
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq

from latsum.errors import LatsumError
from latsum.pipeline.params import SECTIONS, load_params, read_yaml
from latsum.pipeline.stages.evaluation.measure_params import MODEL_SECTIONS
from latsum.pipeline.systems import DEFAULT_SYSTEMS, SYSTEMS
from latsum.section import Section
from latsum.whole_files import write_whole

logger = logging.getLogger(__name__)

Overlay = dict[str, dict[str, Any]]

_HEADER = """\
# Edit a value and run `dvc repro`: only the stages that it affects run again.
# `latsum params` prints every section and key. Those that are left out here have their defaults.

"""
_RUNS_NOTE = "Each system's seeds. [1] switches a system on, and [] off."
_COMMENT_COLUMN = 28

# Left out of a new file, to keep it short.
_RARELY_SET = {
    *("betas", "clip_norm", "lr_decay", "threads", "train_embeddings", "validations_per_epoch"),
    *(
        "init_scale",
        "url",
        "subwords",
        "split_column",
        "shard_size",
        "check_language",
        "candidates",
    ),
    *("warmup_steps", "plotted_words", "sample_seed", "limit_words", "limit_bytes"),
    *("weights", "stem_free_share", "batch_words", "length_trust", "fewest_sentences"),
    *("devices", "scheduler", "worker_wait", "checkpoint_seconds"),
}


def _usual_keys(section: str) -> list[str]:
    return [key for key in SECTIONS[section].model_fields if key not in _RARELY_SET]


def _keys_for(systems: Iterable[str]) -> dict[str, list[str]]:
    """What the file shows when those systems are on."""
    owners = {section: name for name, system in SYSTEMS.items() for section in system.params}
    owners |= {metric: metric for metric in MODEL_SECTIONS}
    shown = [name for name in SECTIONS if owners.get(name) in (None, *systems)]
    keys = {name: _usual_keys(name) if name in shown else [] for name in SECTIONS}
    # DVC reads this one itself, as soon as the system is switched on.
    keys["outside"] = keys["outside"] or ["path"]
    return {"runs": list(SYSTEMS), **{name: own for name, own in keys.items() if own}}


# Those of a new file. Every project has them, so `dvc.yaml` may name them.
STANDARD_KEYS = _keys_for(DEFAULT_SYSTEMS)


def new_params_text() -> str:
    return _HEADER + sections_text(STANDARD_KEYS)


def reference_text(names: Iterable[str]) -> str:
    """Every key of those sections, or of all, at its default."""
    every = {"runs": list(SYSTEMS)} | {name: [*own.model_fields] for name, own in SECTIONS.items()}
    for name in names:
        if name not in every:
            raise LatsumError(f"There is no section `{name}`. Choose from: {', '.join(every)}.")
    return sections_text({name: every[name] for name in names} or every)


def sections_text(keys: Mapping[str, Iterable[str]]) -> str:
    blocks = []
    for name, own in keys.items():
        document = CommentedMap()
        _add_keys(document, name, own, on=DEFAULT_SYSTEMS)
        blocks.append(as_text(document))
    return "\n".join(blocks)


def add_missing_params(path: Path) -> list[str]:
    """Adds, at their defaults, the keys of a new file and of the systems that are on."""
    document, added = read_yaml(path, comments=True), []
    runs = document.get("runs")
    on = [name for name in SYSTEMS if isinstance(runs, dict) and runs.get(name)]
    for name, keys in _keys_for([*DEFAULT_SYSTEMS, *on]).items():
        values = document.get(name, {})
        # A section of the user's own making stays as short as they wrote it.
        wanted = STANDARD_KEYS.get(name, []) if name in document else keys
        if isinstance(values, dict) and (missing := [key for key in wanted if key not in values]):
            added += [f"{name}.{key}" for key in missing] if name in document else [name]
            _add_keys(document, name, missing)
    if added or not _dvc_can_read(path):
        write_whole(path, as_text(document).encode())
    if added:
        logger.info("Added to %s: %s.", path, ", ".join(added))
    return added


def apply_overlay(overlay: Mapping[str, Mapping[str, Any]], path: Path) -> list[str]:
    """Sets those values, and returns a line for each that changed."""
    before = load_params(path)  # a faulty file is left as it is
    document, changes = read_yaml(path, comments=True), []
    for name, values in overlay.items():
        for key, value in values.items():
            if (old := before.values(name)[key]) == value:
                continue
            changes.append(f"{name}.{key}: {old} -> {value}")
            if name not in document:
                _add_keys(document, name, _usual_keys(name))
            if key not in document[name]:
                _add_keys(document, name, [key])
            document[name][key] = on_one_line(value)
    write_whole(path, as_text(document).encode())
    add_missing_params(path)
    return changes


def as_text(document: dict[str, Any]) -> str:
    """Each section is a block indented by two spaces, however it was written."""
    for part in (document, *document.values()):
        if isinstance(part, CommentedMap) and part:  # an empty one has no block form
            part.fa.set_block_style()
    yaml, text = YAML(), io.StringIO()
    yaml.width = 200
    yaml.representer.add_representer(
        type(None), lambda writer, _: writer.represent_scalar("tag:yaml.org,2002:null", "null")
    )
    yaml.dump(document, text)
    # Comments come back with the line ends that they were read with.
    return text.getvalue().replace("\r\n", "\n")


def on_one_line(value: Any) -> Any:
    if isinstance(value, list | dict):
        value = CommentedSeq(value) if isinstance(value, list) else CommentedMap(value)
        value.fa.set_flow_style()
    return value


def _add_keys(document: Any, name: str, keys: Iterable[str], on: Iterable[str] = ()) -> None:
    """At their defaults, each with its docstring as a comment."""
    if name not in document:
        note = _RUNS_NOTE if name == "runs" else SECTIONS[name].__doc__
        before = "\n" * bool(document) + (inspect.cleandoc(note) if note else "")
        document[name] = CommentedMap()
        document.yaml_set_comment_before_after_key(name, before=before or None)
    section, is_new = document[name], not document[name]
    for key in keys:
        if name == "runs":
            default, comment = [1] if key in on else [], None
        else:
            default = SECTIONS[name].model_fields[key].default
            comment = _key_docs(SECTIONS[name]).get(key)
        # The last key holds the blank line and comments that follow the section.
        section.insert(len(section) - (not is_new), key, on_one_line(default))
        if comment:
            section.yaml_add_eol_comment(comment, key, column=_COMMENT_COLUMN)


@cache
def _key_docs(section: type[Section]) -> dict[str, str]:
    """Read only here, since pydantic would read the source at the start of every stage."""
    docs = {}
    for base in reversed(section.__mro__):
        if issubclass(base, Section):
            (definition,) = ast.parse(inspect.getsource(base)).body
            for line, below in pairwise(ast.iter_child_nodes(definition)):
                match line, below:
                    case ast.AnnAssign(ast.Name(key)), ast.Expr(ast.Constant(str(text))):
                        docs[key] = " ".join(text.split())
    return docs


def _dvc_can_read(path: Path) -> bool:
    """Its parser refuses a bare URL in flow style, which `as_text` turns into blocks."""
    try:
        read_yaml(path)
    except LatsumError:
        return False
    return True
