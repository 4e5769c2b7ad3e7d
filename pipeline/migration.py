"""Bring an earlier release's `params.yaml` up to date, without changing what it does."""

import json
import logging
import re
from collections.abc import Iterable
from pathlib import Path

from ruamel.yaml import YAML

from latsum.errors import LatsumError
from latsum.pipeline.params import SECTION_TYPES, read_yaml
from latsum.pipeline.params_text import as_text
from latsum.whole_files import write_whole

logger = logging.getLogger(__name__)

TEMPLATE_PARAMS = Path(__file__).parent / "template" / "params.yaml"


def add_missing_params(path: Path) -> list[str]:
    """Adds new keys at their defaults, and new sections as the template has them. Lists both."""
    document, template = read_yaml(path), TEMPLATE_PARAMS.read_text(encoding="utf-8")
    text, added = as_text(document), []
    for name, written in YAML().load(template).items():
        section = _find(template, name)[0]
        if name not in document:
            text += f"\n{section}"
            added.append(name)
        elif missing := _missing(name, written, document[name]):
            text = re.sub(rf"(?m)^({name}:( &\S+)?) \{{\}}", r"\1", text)  # `{}` can take no keys
            end = _find(text, name).end()
            new = "".join(_entry(section, key, value) for key, value in missing.items())
            text = text[:end] + new + text[end:]
            added += [f"{name}.{key}" for key in missing]
            document = YAML().load(text)  # another section may be an alias of this one
    if added or not _dvc_can_read(path):
        write_whole(path, text.encode())
    if added:
        logger.info("Added to %s: %s.", path, ", ".join(added))
    return added


def _dvc_can_read(path: Path) -> bool:
    """Its parser refuses a bare URL in flow style, which `as_text` turns into blocks."""
    try:
        read_yaml(path, comments=False)
    except LatsumError:
        return False
    return True


def _missing(name: str, keys: Iterable[str], values: object) -> dict[str, object]:
    """A key with no default was never optional, and is left for `latsum check` to name."""
    if not isinstance(values, dict):
        return {}
    fields = SECTION_TYPES[name].model_fields
    absent = (key for key in keys if key not in values and not fields[key].is_required())
    return {key: fields[key].get_default(call_default_factory=True) for key in absent}


def _find(text: str, key: str, indent: str = "") -> re.Match[str]:
    """A key's line, with the comments above it and the lines nested below it."""
    comments, nested = rf"((?:{indent}#.*\n)*)", rf"(?:(?:#.*\n|\n)*{indent} .*\n)*"
    found = re.search(rf"^{comments}{indent}{key}:.*\n{nested}", text, flags=re.M)
    assert found, "the template and `as_text` write every key so"
    return found


def _entry(section: str, key: str, default: object) -> str:
    comments = _find(section, key, "  ")[1]
    if isinstance(default, str):
        return f"{comments}  {as_text({key: default})}"
    return f"{comments}  {key}: {json.dumps(default)}\n"  # a list stays on one line
