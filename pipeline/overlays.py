"""Presets are overlays that are written into `params.yaml`, whose comments stay."""

from pathlib import Path

from ruamel.yaml import YAML

from latsum.errors import LatsumError
from latsum.pipeline.params import check_params, read_yaml

PRESETS_FOLDER = Path(__file__).parent / "presets"


def preset_file(name: str) -> Path:
    presets = {file.stem: file for file in sorted(PRESETS_FOLDER.glob("*.yaml"))}
    if name not in presets:
        raise LatsumError(f"There is no preset `{name}`. Choose from: {', '.join(presets)}.")
    return presets[name]


def apply_preset(name: str, params_file: Path) -> list[str]:
    """Returns a line for each value that changed."""
    overlay, document = read_yaml(preset_file(name)), read_yaml(params_file)
    check_params(document)
    changes = []
    for section, values in overlay.items():
        for key, value in values.items():
            if (old := document[section].get(key)) != value:
                changes.append(f"{section}.{key}: {old} -> {value}")
                document[section][key] = value

    yaml, partial = YAML(), params_file.with_suffix(".partial")
    yaml.width = 200
    yaml.representer.add_representer(
        type(None), lambda writer, _: writer.represent_scalar("tag:yaml.org,2002:null", "null")
    )
    yaml.dump(document, partial)
    partial.replace(params_file)
    return changes
