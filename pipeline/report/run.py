"""A finished run's tables, for one split."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from latsum.errors import LatsumError
from latsum.pipeline.base.tables import open_table, split_file
from latsum.pipeline.systems import SYSTEMS
from latsum.rouge.scores import MEASURES, Floats


@dataclass(frozen=True)
class Row:
    """A row of the table."""

    tables: Mapping[int, Path]  # each seed's scores

    @cached_property
    def f_by_seed(self) -> Floats:
        """[seeds, documents, measures]"""
        columns = [f"{measure}_f" for measure in MEASURES]
        tables = (open_table(file).read(columns) for file in self.tables.values())
        return np.array([[table[name].to_numpy() for name in columns] for table in tables]).mT

    @property
    def f(self) -> Floats:
        """Each document's mean over the seeds, [documents, measures]."""
        return np.asarray(self.f_by_seed.mean(axis=0))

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
        table = open_table(next(iter(self.tables.values())))
        return table.read(["summary", "picks"])


@dataclass(frozen=True)
class Run:
    places: Mapping[str, Path]  # where each of the report's inputs lies
    # A switched-off system's files stay in those folders, so this says which of them count.
    seeds: Mapping[str, Sequence[int]]
    split: str
    language: str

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
    def systems(self) -> dict[str, Row]:
        """The rows that cover the split."""
        tables = {
            name: {seed: split_file(folder, self.split) for seed, folder in seeds.items()}
            for name, seeds in self.score_folders.items()
        }
        return {
            name: Row(files)
            for name, files in tables.items()
            if all(file.exists() for file in files.values())
        }

    def totals(self, split: str) -> dict[str, dict[int, Any]]:
        """The averages of each row that covers a split, by seed."""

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
                f"Those are: {', '.join(self.systems) or 'none'}."
            )
        tables = self.systems[system].tables
        if not (chosen := {n: file for n, file in tables.items() if seed in ("", str(n))}):
            raise LatsumError(f"{system} has no seed {seed}, only {', '.join(map(str, tables))}.")
        return Row(chosen)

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
            for file in self.systems[name].tables.values():
                table = open_table(file).read(["id", "references"])
                if not all(map(pa.ChunkedArray.equals, table.columns, wanted)):
                    raise LatsumError(
                        f"{name} was scored on other documents or references than those in "
                        f"{self.places['tokenize']}, so it compares with nothing. Run `dvc repro`."
                    )

    def column(self, stage: str, name: str) -> pa.ChunkedArray:
        return open_table(split_file(self.places[stage], self.split)).read([name])[name]
