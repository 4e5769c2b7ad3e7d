"""`results/best.json`: the best system on validation, and the command that summarizes with it."""

import json
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Any

from latsum.errors import LatsumError
from latsum.pipeline.stages.corpus.tokenized import TextParams
from latsum.pipeline.stages.summaries.params import (
    AUTO,
    LeadParams,
    PredictParams,
    Sentences,
    ShippedParams,
)
from latsum.pipeline.systems import SYSTEMS, own_system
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
    own_systems: Mapping[str, str] = field(default_factory=dict)  # what each imports

    def sentences(self, system: str) -> Sentences | None:
        """The param of its length, if it has one and no budget overrides it."""
        if self.predict.words:
            return None
        if system in ("lexrank", "textrank", *self.own_systems) or _ranks_sentences(system):
            return self.predict.sentences
        return {"lead": self.lead.sentences, "shipped": self.shipped.sentences}.get(system)

    def options(self, system: str, seed: int, fitted: int | None) -> list[str] | None:
        """None for a system that the command cannot run."""
        folder = f"data/models/{system}/seed-{seed}"
        lines = ["--sentence-per-line"] if self.text.sentence_per_line else []
        lines += [f"--abbreviation={word}" for word in self.text.abbreviations]
        language = [] if self.text.language == "en" else ["--language", self.text.language]
        blocking = ["--trigram-blocking"] if self.predict.trigram_blocking else []
        count = fitted if self.sentences(system) == AUTO else self.sentences(system)
        length = ["--sentences", str(count)] if count else []
        if self.predict.words:
            length = ["--words", str(self.predict.words)]
        match system:
            case "lead3" | "lead" if count is None:
                return ["--model", "lead3", *length, *language, *lines]
            case "lead":
                return ["--model", f"lead{count}", *language, *lines]
            case "lexrank" | "textrank":
                return ["--model", system, *length, *blocking, *language, *lines]
            case "shipped":
                return ["--model", system, *length, *language, *lines]
            case _ if system == "expect" or _ranks_sentences(system):
                return ["--model", folder, *length, *blocking]
        if (target := self.own_systems.get(system)) and own_system(system, target).ranks_sentences:
            return ["--model", folder, "--class", target, *length, *blocking]
        return None


def _ranks_sentences(system: str) -> bool:
    return system in SYSTEMS and SYSTEMS[system].ranks_sentences


def mean_f(seeds: Totals) -> float:
    """What systems compete by: the mean F1 over the three measures, and over their seeds."""
    return fmean(totals[measure]["f"] for totals in seeds.values() for measure in MEASURES)


def best_system(validation: Mapping[str, Totals], commands: Commands) -> dict[str, Any]:
    """The winner offers its best seed."""
    best: dict[str, Any] = {"system": None, "seed": None, "score": None, "command": None}
    for system, seeds in validation.items():
        seed = max(seeds, key=lambda seed: mean_f({seed: seeds[seed]}))
        score = round(mean_f(seeds), 3)
        options = commands.options(system, seed, seeds[seed].get("length"))
        if options and (best["score"] is None or score > best["score"]):
            command = shlex.join(["latsum", "summarize", "FILE", *options])
            best = {"system": system, "seed": seed, "score": score, "command": command}
    return {**best, "format_version": FORMAT_VERSION}


def fitted_lengths(validation: Mapping[str, Totals], commands: Commands) -> dict[str, Any]:
    """Each seed's number of sentences, where `auto` chose it. None leaves it to the model."""
    return {
        system: [totals.get("length") for totals in seeds.values()]
        for system, seeds in validation.items()
        if commands.sentences(system) == AUTO
    }


def read_best(file: Path = BEST_FILE) -> dict[str, Any]:
    best: dict[str, Any] = json.loads(file.read_bytes())
    if best["format_version"] > FORMAT_VERSION:
        raise LatsumError(f"{file} was written by a later latsum. Upgrade to read it.")
    return best


def best_notes(best: Mapping[str, Any]) -> Iterator[str]:
    if lengths := best.get("fitted_lengths"):
        listed = (
            f"{system} {' or '.join(str(count or 'as it chooses') for count in dict.fromkeys(own))}"
            for system, own in lengths.items()
        )
        yield f"Sentences in a summary, fitted on validation: {', '.join(listed)}."
    if gain := best.get("training_gain"):
        yield _TRAINING[gain["verdict"]] + _GAIN.format(**gain)
    if best["system"] is None:
        yield "`latsum summarize` can run none of these systems."
        return
    yield (
        f"The best system on validation is {best['system']}, with a mean F1 of {best['score']:.2f}"
        " over ROUGE-1, 2 and L. To summarize with it:"
    )
    yield f"  {best['command']}"


_TRAINING = {
    "better": "Training beat the shipped model",
    "worse": "Training lost to the shipped model",
    "not significant": "Training did not clearly beat the shipped model",
}
_GAIN = (
    ": {system}'s gain in mean F1 on {split} is {gain:+z.2f}"
    " (95% paired interval {low:+z.2f} to {high:+z.2f}, p = {p:.2g})."
)
