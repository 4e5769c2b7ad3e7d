"""The measures by name. A measure's module is imported only when it is asked for."""

from collections import Counter
from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, NamedTuple

from latsum.errors import LatsumError

if TYPE_CHECKING:
    from latsum.measures.measure import Measure


class Entry(NamedTuple):
    code: str  # module:Class
    headings: dict[str, str]  # for the columns that a table shows
    library: str | None = None  # what it imports from the extra that has its name
    reads_documents: bool = False


CATALOGUE = {
    "bertscore": Entry(
        "latsum.measures.bertscore:BertScore", {"bertscore_f": "BERTScore"}, "bert_score"
    ),
    "entailment": Entry(
        "latsum.measures.entailment:Entailment",
        {"entailment_reference": "Reference entailed", "entailment_summary": "Summary entailed"},
        "transformers",
        reads_documents=True,
    ),
    "repetition": Entry("latsum.measures.repetition:Repetition", {"repetition": "Repetition"}),
}
HEADINGS = {name: text for entry in CATALOGUE.values() for name, text in entry.headings.items()}
LOWER_IS_BETTER = frozenset({"repetition"})


class Choice(NamedTuple):
    name: str
    model: str  # empty for the measure's default

    @property
    def entry(self) -> Entry:
        return CATALOGUE[self.name]

    def check_installed(self) -> None:
        if self.entry.library and not find_spec(self.entry.library):
            raise LatsumError(
                f"The measure {self.name} needs an extra. In latsum's folder, run: "
                f'pip install ".[{self.name}]"'
            )

    def load(self, language: str, device: str = "auto") -> "Measure":
        self.check_installed()
        module, _, name = self.entry.code.partition(":")
        measure: Measure = getattr(import_module(module), name)(self.model, language, device)
        return measure


def choose(metrics: Sequence[str]) -> list[Choice]:
    """Each is `NAME` or `NAME:MODEL`. Nothing is imported."""
    choices = [_choice(metric) for metric in dict.fromkeys(metrics)]
    for name, count in Counter(choice.name for choice in choices).items():
        if count > 1:
            raise LatsumError(f"{name} is named with {count} models, but has one set of columns.")
    return choices


def _choice(metric: str) -> Choice:
    name, _, model = (part.strip() for part in metric.partition(":"))
    if (name := name.lower()) not in CATALOGUE:
        raise LatsumError(f"There is no measure {name!r}. Choose from {', '.join(CATALOGUE)}.")
    if model and not CATALOGUE[name].library:
        raise LatsumError(f"{name} uses no model. Leave out {':' + model!r}.")
    return Choice(name, model)
