"""A finished run's tables, for one split."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from latsum.errors import LatsumError
from latsum.pipeline.base.tables import open_table, split_file
from latsum.pipeline.systems import SYSTEMS
from latsum.rouge.scores import ALL_NAMES, MEASURES, Floats


class Measured(NamedTuple):
    by_seed: Floats  # [seeds, documents], with NaN for those outside the sample
    signature: str


@dataclass(frozen=True)
class Row:
    """A row of the table."""

    name: str
    tables: Mapping[int, Path]  # each seed's scores
    measured: Mapping[int, Sequence[Path]]  # each seed's tables of `score.metrics`
    ids: tuple[str, ...] | None = None  # the documents to read, if not all of its own

    def read(self, seed: int, *columns: str) -> pa.Table:
        table = open_table(self.tables[seed]).read(list({"id", *columns}))
        return only(self.ids, table).select(columns)

    @cached_property
    def covered(self) -> frozenset[str]:
        return frozenset(self.read(next(iter(self.tables)), "id")["id"].to_pylist())

    @cached_property
    def f_by_seed(self) -> Floats:
        """[seeds, documents, measures]"""
        columns = [f"{measure}_f" for measure in MEASURES]
        tables = (self.read(seed, *columns) for seed in self.tables)
        return np.array([[table[name].to_numpy() for name in columns] for table in tables]).mT

    @property
    def f(self) -> Floats:
        """Each document's mean over the seeds, [documents, measures]."""
        return np.asarray(self.f_by_seed.mean(axis=0))

    @property
    def rouges(self) -> list[str]:
        """The three, and ROUGE-SU4 if it was asked for."""
        stored = [open_table(file).schema_arrow.names for file in self.tables.values()]
        return [name for name in ALL_NAMES if all(f"{name}_f" in own for own in stored)]

    @cached_property
    def measures(self) -> dict[str, Measured]:
        """The columns of `score.metrics` that every seed has."""
        import pyarrow.compute as pc

        ids = self.ids or self.read(next(iter(self.tables)), "id")["id"].to_pylist()
        found: dict[str, list[Floats]] = {}
        signatures = {}
        for file in (file for seed in self.tables for file in self.measured[seed]):
            table = open_table(file).read().filter(pc.field("system") == self.name)
            for name in table["measure"].unique().to_pylist():
                own = table.filter(pc.field("measure") == name)
                found.setdefault(name, []).append(only(ids, own)["value"].to_numpy())
                signatures[name] = own["signature"][0].as_py()
        return {
            name: Measured(np.array(seeds), signatures[name])
            for name, seeds in found.items()
            if len(seeds) == len(self.tables)
        }

    @cached_property
    def columns(self) -> dict[str, Floats]:
        """Each F1 and each other measure, as a document's mean over the seeds."""
        tables = [self.read(seed, *(f"{name}_f" for name in self.rouges)) for seed in self.tables]
        f = np.mean([[column.to_numpy() for column in table.columns] for table in tables], axis=0)
        others = {name: own.by_seed.mean(axis=0) for name, own in self.measures.items()}
        return dict(zip(self.rouges, f, strict=True)) | others

    # A summary belongs to one seed, so these two are the first seed's.
    @cached_property
    def summaries(self) -> list[str]:
        return list(self._first["summary"].to_pylist())

    @cached_property
    def picks(self) -> list[list[int]]:
        return [picks or [] for picks in self._first["picks"].to_pylist()]

    @cached_property
    def _first(self) -> pa.Table:
        """Without the references, which are as long and the same for every system."""
        return self.read(next(iter(self.tables)), "summary", "picks")


def only(ids: Sequence[str] | None, table: pa.Table) -> pa.Table:
    """Those documents' rows, which are null where the table has none."""
    if ids is None:
        return table
    import pyarrow.compute as pc  # every stage imports this file, and few need that

    return table.take(pc.index_in(pa.array(ids, pa.string()), table["id"].combine_chunks()))


@dataclass(frozen=True)
class Run:
    places: Mapping[str, Path]  # where each of the report's inputs lies
    # A switched-off system's files stay in those folders, so this says which of them count.
    seeds: Mapping[str, Sequence[int]]
    split: str
    language: str
    metrics: Sequence[str] = ()
    ids: tuple[str, ...] | None = None  # the documents that count, if not the whole split

    @cached_property
    def score_folders(self) -> dict[str, dict[int, Path]]:
        """A system has one row, or one for each folder within its scores."""
        rows: dict[str, dict[int, Path]] = {}
        for system, seeds in self.seeds.items():
            for seed in seeds:
                scores = self.places["score"] / system / f"seed-{seed}"
                for folder in sorted({file.parent for file in scores.rglob("*.parquet")}):
                    name = "_".join([system, *folder.relative_to(scores).parts])
                    rows.setdefault(name, {})[seed] = folder
        return rows

    @cached_property
    def rows(self) -> dict[str, Row]:
        """Those that have any of the split, each with all that it has."""
        tables = {
            name: {seed: split_file(folder, self.split) for seed, folder in seeds.items()}
            for name, seeds in self.score_folders.items()
        }
        return {
            name: Row(name, files, {seed: self._measured(name, seed) for seed in files})
            for name, files in tables.items()
            if all(file.exists() for file in files.values())
        }

    def _measured(self, row: str, seed: int) -> list[Path]:
        system = row if row in self.seeds else row.partition("_")[0]
        folders = (
            self.places["measures"] / each / system / f"seed-{seed}" for each in self.metrics
        )
        return [file for each in folders if (file := split_file(each, self.split)).exists()]

    @cached_property
    def systems(self) -> dict[str, Row]:
        """The rows that cover all the documents, and so compare with each other."""
        ids = self.column("tokenize", "id").to_pylist()
        return {
            name: replace(row, ids=self.ids)
            for name, row in self.rows.items()
            if name in self.seeds or row.covered.issuperset(ids)
        }

    @cached_property
    def subsets(self) -> dict[str, "Run"]:
        """For each outside row that covers only a part of the split, the run on that part."""
        return {name: self.shared_by(name) for name in self.rows if name not in self.systems}

    def shared_by(self, *names: str) -> "Run":
        """The run on the documents that all those rows cover."""
        systems = (name.partition("@")[0] for name in names)
        partial = [self.rows[name] for name in systems if name in self.rows.keys() - self.systems]
        if not partial:
            return self
        ids = self.column("tokenize", "id").to_pylist()
        if not (shared := [id_ for id_ in ids if all(id_ in row.covered for row in partial)]):
            raise LatsumError(f"No {self.split} document is covered by {' and by '.join(names)}.")
        return replace(self, ids=tuple(shared))

    def totals(self, split: str) -> dict[str, dict[int, Any]]:
        """The averages of each row that covers the whole of a split, by seed."""
        return {
            name: seeds
            for name, seeds in self.stored_totals(split).items()
            if not any("split_documents" in totals for totals in seeds.values())
        }

    def stored_totals(self, split: str) -> dict[str, dict[int, Any]]:
        """Each row's averages over what it has of a split, by seed."""

        def read(scores: Path) -> Any:
            folder = self.places["totals"] / scores.relative_to(self.places["score"])
            return json.loads((folder / "totals.json").read_bytes())

        rows = {
            name: {seed: read(folder) for seed, folder in seeds.items()}
            for name, seeds in self.score_folders.items()
        }
        return {
            name: {seed: totals[split] for seed, totals in seeds.items()}
            for name, seeds in rows.items()
            if all(split in totals for totals in seeds.values())
        }

    @property
    def baseline(self) -> str | None:
        """`lead` has a length that was set for the corpus, and `lead3` has not."""
        return next((name for name in ("lead", "lead3") if name in self.systems), None)

    def row(self, name: str) -> Row:
        """A system's, or with `@SEED` that seed's alone."""
        system, _, seed = name.partition("@")
        if system not in self.systems:
            raise LatsumError(
                f"{system} is not a system with {self.split} scores. "
                f"Those are: {', '.join(self.rows) or 'none'}."
            )
        tables = self.systems[system].tables
        if not (chosen := {n: file for n, file in tables.items() if seed in ("", str(n))}):
            raise LatsumError(f"{system} has no seed {seed}, only {', '.join(map(str, tables))}.")
        return replace(self.systems[system], tables=chosen)

    @cached_property
    def models(self) -> dict[str, dict[int, Path]]:
        """The folder of each trained model, by seed."""
        found: dict[str, dict[int, Path]] = {}
        for system, seeds in self.seeds.items():
            # A model that is no system, such as the compressor, is named as its section is.
            sections = SYSTEMS[system].params if system in SYSTEMS else {}
            for name, seed in product(dict.fromkeys([*sections, system]), seeds):
                folder = self.places["models"] / name / f"seed-{seed}"
                if folder.exists():
                    found.setdefault(name, {})[seed] = folder
        return found

    def check_references(self, names: Iterable[str]) -> None:
        """Scores compare only on the same documents and references."""
        wanted = [self.column("tokenize", name) for name in ("id", "references")]
        for name in names:
            if name not in self.systems:
                self.shared_by(name).check_references([name])
                continue
            for seed in self.rows[name].tables:
                table = self.systems[name].read(seed, "id", "references")
                if not all(map(pa.ChunkedArray.equals, table.columns, wanted)):
                    raise LatsumError(
                        f"{name} was scored on other documents or references than those in "
                        f"{self.places['tokenize']}, so it compares with nothing. Run `dvc repro`."
                    )

    def column(self, stage: str, name: str) -> pa.ChunkedArray:
        table = open_table(split_file(self.places[stage], self.split))
        return only(self.ids, table.read(list({"id", name})))[name]
