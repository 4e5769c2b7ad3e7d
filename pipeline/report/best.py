"""`results/best.json`: the best system on validation, and the command that summarizes with it."""

import json
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from latsum.errors import LatsumError
from latsum.pipeline.stages.corpus.tokenized import TextParams
from latsum.pipeline.stages.summaries.params import LeadParams, PredictParams, ShippedParams
from latsum.pipeline.systems import SYSTEMS
from latsum.rouge.scores import MEASURES

BEST_FILE = Path("results/best.json")
FORMAT_VERSION = 1

# Each seed's averages on a split.
Totals = Mapping[int, Mapping[str, Any]]


@dataclass(frozen=True)
class Commands:
    """What `latsum summarize` must be told, to summarize as a system of the pipeline does."""

    text: TextParams
    predict: PredictParams
    lead: LeadParams
    shipped: ShippedParams

    def options(self, system: str, seed: int) -> list[str] | None:
        """None for a system that the command cannot run."""
        folder = f"data/models/{system}/seed-{seed}"
        lines = ["--sentence-per-line"] if self.text.sentence_per_line else []
        language = [] if self.text.language == "en" else ["--language", self.text.language]
        blocking = ["--trigram-blocking"] if self.predict.trigram_blocking else []
        ranked = ["--sentences", str(self.predict.sentences), *blocking]
        match system:
            case "lead3":
                return ["--model", "lead3", *language, *lines]
            case "lead":
                return ["--model", f"lead{self.lead.sentences}", *language, *lines]
            case "lexrank" | "textrank":
                return ["--model", system, *ranked, *language, *lines]
            case "shipped" if not language:  # the command gives it English only
                length = ["--sentences", str(self.shipped.sentences)]
                return ["--model", system, *(length if self.shipped.sentences else []), *lines]
            case _ if system in SYSTEMS and SYSTEMS[system].ranks_sentences:
                return ["--model", folder, *ranked]
            case "expect":
                return ["--model", folder, *blocking]
        return None


def best_system(validation: Mapping[str, Totals], commands: Commands) -> dict[str, Any]:
    """Systems compete by their mean over seeds, and the winner offers its best seed."""
    best: dict[str, Any] = {"system": None, "seed": None, "score": None, "command": None}
    for system, seeds in validation.items():
        scores = {
            seed: fmean(totals[measure]["f"] for measure in MEASURES)
            for seed, totals in seeds.items()
        }
        seed, score = max(scores, key=scores.__getitem__), round(fmean(scores.values()), 3)
        options = commands.options(system, seed)
        if options and (best["score"] is None or score > best["score"]):
            command = shlex.join(["latsum", "summarize", "FILE", *options])
            best = {"system": system, "seed": seed, "score": score, "command": command}
    return {**best, "format_version": FORMAT_VERSION}


def best_notes(file: Path) -> list[str]:
    best = json.loads(file.read_bytes())
    if best["format_version"] > FORMAT_VERSION:
        raise LatsumError(f"{file} was written by a later latsum. Upgrade to read it.")
    if best["system"] is None:
        return ["`latsum summarize` can run none of these systems."]
    return [
        f"The best system on validation is {best['system']}, with a mean F1 of {best['score']:.2f}"
        " over ROUGE-1, 2 and L. To summarize with it:",
        f"  {best['command']}",
    ]
