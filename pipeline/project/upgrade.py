"""Migrate a project of latsum 0.1.

Its stages kept no records, its tables did not name their split or system, and side tables lay
among them.
"""

import logging
import shutil
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap

from latsum.corpus.records import SPLITS
from latsum.pipeline.base.files import content_hash, files_in
from latsum.pipeline.base.launch import Recipe
from latsum.pipeline.base.scratch import LOCK_FILE
from latsum.pipeline.base.stage import Stage
from latsum.pipeline.base.tables import INDICES, open_table, open_writer
from latsum.pipeline.graph import stage_named
from latsum.pipeline.params import DVC_FILE, PARAMS_FILE, read_yaml
from latsum.pipeline.project.params_file import Overlay, as_text
from latsum.pipeline.provenance import Record
from latsum.pipeline.stages.evaluation.score import TOTALS_FILE, Score
from latsum.whole_files import write_whole, writing_whole

logger = logging.getLogger(__name__)

RELEASE = "0.1.0"
BACKUP_FILE = Path(f"latsum-{RELEASE}.zip")
_PACKAGE_LINK = Path(".latsum")
# Keys that came later, with the values that train as the release did.
_RELEASED_RECIPES: Overlay = {
    "compressor": {"keeps_place": False},
    "latent": {"train_sentence_encoder": True},
    "latent_tuned": {"start_from": "extract"},
}

# A stage's entry in `dvc.lock`.
Entry = dict[str, Any]


def is_unrecorded(folder: Path) -> bool:
    """In a checkout, git has replaced `dvc.yaml` by now, and only the lock is still the old one."""
    lock = read_yaml(folder / LOCK_FILE) if (folder / LOCK_FILE).exists() else {}
    return (folder / _PACKAGE_LINK).is_symlink() or bool(old_entries(lock))


def old_entries(lock: Mapping[str, Any]) -> dict[str, Entry]:
    return {
        label: entry
        for label, entry in lock.get("stages", {}).items()
        if entry["cmd"] == f"python -m latsum run {label}" != "python -m latsum run code"
        and not any(output["path"].startswith("data/records/") for output in entry["outs"])
    }


def back_up(folder: Path) -> None:
    """What the next run overwrites and DVC's cache does not hold. The lock is the key to that."""
    if (folder / BACKUP_FILE).exists():  # an earlier sync was cut short
        return
    kept = (folder / path for path in (PARAMS_FILE, DVC_FILE, LOCK_FILE, Path("results")))
    with writing_whole(folder / BACKUP_FILE) as partial, zipfile.ZipFile(partial, "w") as archive:
        for file in (file for root in kept for file in files_in(root)):
            archive.write(file, file.relative_to(folder), zipfile.ZIP_DEFLATED)
    logger.info("%s keeps the old params, dvc.yaml, dvc.lock and results.", BACKUP_FILE)


def keep_released_recipes(params_file: Path) -> None:
    """Or else a key that the file lacks would take its new default, and change what trains."""
    document = read_yaml(params_file, comments=True)
    for name, values in _RELEASED_RECIPES.items():
        if isinstance(section := document.get(name), CommentedMap):
            for key in (key for key in values if key not in section):
                section.insert(0, key, values[key])
    write_whole(params_file, as_text(document).encode())


def add_measures_folder(root: Path) -> None:
    """The report needs it, so git must carry it to a clone, as it does `data/models`."""
    (root / "data/measures").mkdir(parents=True, exist_ok=True)
    (root / "data/measures/.gitkeep").touch()
    ignored = root / ".gitignore"
    if ignored.exists() and b"/data/measures/" not in (lines := ignored.read_bytes()):
        write_whole(ignored, lines + b"\n!/data/measures/\n/data/measures/*/\n")


def upgrade_project(root: Path) -> None:
    """Its outputs, and then DVC's lock and cache, which keep the new files beside the old."""
    from latsum.pipeline.project.dvc_cache import DvcCache

    if (root / LOCK_FILE).exists():
        lock = read_yaml(root / LOCK_FILE)
        entries = old_entries(lock)
        with DvcCache(root) as cache:
            # A `dvc repro` before this sync has removed a stage's outputs, and then stopped.
            for output in (output for entry in entries.values() for output in entry["outs"]):
                for file, copy in () if (root / output["path"]).exists() else cache.files(output):
                    (root / file).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(copy, root / file)
            for label, paths in upgrade_outputs(root, entries).items():
                others = [
                    output for output in entries[label]["outs"] if output["path"] not in paths
                ]
                entries[label]["outs"] = [*others, *map(cache.add, paths)]
        with writing_whole(root / LOCK_FILE) as partial:
            YAML().dump(lock, partial)
    if (root / _PACKAGE_LINK).is_symlink():
        (root / _PACKAGE_LINK).unlink()


def upgrade_outputs(root: Path, entries: Mapping[str, Entry]) -> dict[str, list[str]]:
    """Rewrites the tables, and writes each stage's record. Returns the outputs that are new."""
    stages = {label: stage_named(label) for label in entries}
    paths = {
        path for stage in stages.values() for path in [*stage.input_paths(), *stage.output_paths()]
    }
    before = {path: content_hash(root / path) for path in paths}
    for stage in stages.values():
        _move_side_outputs(stage, root)
        _label_tables(stage, root)
    after = {path: content_hash(root / path) for path in paths}

    written = {}
    for label, stage in stages.items():
        locked = {
            item["path"]: item["md5"] for key in ("deps", "outs") for item in entries[label][key]
        }
        # What differed from the lock was stale, and keeps the hash that shows it.
        hashes = {
            path: after[path] if locked.get(path, before[path]) == before[path] else locked[path]
            for path in paths
        }
        params = _locked_params(entries[label])
        recipe = Recipe(
            params=params,
            architecture=None,
            code={},
            libraries={},
            sources=dict(_locked_sources(stage, params, locked)),
            inputs={path: hashes[path] for path in stage.input_paths()},
        )
        outputs = {path: hashes[path] for path in stage.output_paths() if hashes[path]}
        record = Record(latsum=RELEASE, recipe=recipe, outputs=outputs)
        (root / stage.record_path).parent.mkdir(parents=True, exist_ok=True)
        write_whole(root / stage.record_path, record.as_text().encode())
        renewed = [path for path in outputs if before[path] != after[path] == outputs[path]]
        written[label] = [*renewed, stage.record_path]
    return written


def _move_side_outputs(stage: Stage, root: Path) -> None:
    folder = root / stage.fill(stage.folder)
    for name in stage.side_outputs:
        target = root / stage.side_path(name)
        if isinstance(stage, Score):
            moves = {file: target / file.relative_to(folder) for file in folder.rglob(TOTALS_FILE)}
        else:
            moves = dict.fromkeys(folder.glob(f"{name}.parquet"), target)
        for old, new in moves.items():
            new.parent.mkdir(parents=True, exist_ok=True)
            old.replace(new)


def _label_tables(stage: Stage, root: Path) -> None:
    """A row group at a time, since those are the shards."""
    folder = root / stage.fill(stage.folder)
    wanted = pa.schema({"picks": INDICES} if isinstance(stage, Score) else {})
    for file in [file for split in SPLITS for file in folder.rglob(f"{split}.parquet")]:
        old = open_table(file)
        if "split" in old.schema_arrow.names:
            continue
        row = "_".join([stage.system, *file.parent.relative_to(folder).parts])
        schema = pa.unify_schemas([old.schema_arrow, getattr(stage, "schema", wanted)])
        labelled = stage.labelled(schema.empty_table(), file.stem, row).schema
        with writing_whole(file) as partial, open_writer(partial, labelled) as writer:
            for group in map(old.read_row_group, range(old.num_row_groups)):
                filled = pa.concat_tables([schema.empty_table(), group], promote_options="default")
                writer.write_table(stage.labelled(filled, file.stem, row))


def _locked_params(entry: Entry) -> dict[str, dict[str, Any]]:
    params: dict[str, dict[str, Any]] = defaultdict(dict)
    for name, value in entry.get("params", {}).get(PARAMS_FILE.name, {}).items():
        section, _, key = name.partition(".")
        if isinstance(own := {key: value} if key else value, dict):
            params[section] |= own
    return dict(params)


def _locked_sources(
    stage: Stage, params: Mapping[str, Mapping[str, Any]], locked: Mapping[str, str]
) -> Iterator[tuple[str, str]]:
    for section, key in (source.split(".") for source in stage.sources):
        given = params[section][key]
        # DVC may spell a path in another way, such as without its `./`.
        yield from ((given, md5) for path, md5 in locked.items() if Path(path) == Path(given))
