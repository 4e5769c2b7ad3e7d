"""The share of one text's sentences that another text entails, by an NLI model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from latsum.corpus.records import is_blank
from latsum.languages import OTHER
from latsum.measures.inference import Judge
from latsum.measures.measure import Measure, Texts
from latsum.measures.passages import closest, pieces, windows
from latsum.measures.pretrained import in_parts
from latsum.messages import warn_about_rows
from latsum.rouge.scores import Floats
from latsum.rouge.terms import stemmer, words

ENGLISH_MODEL = "cross-encoder/nli-deberta-v3-base"
MULTILINGUAL_MODEL = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"

_judge = lru_cache(maxsize=1)(Judge)  # a training loop scores again and again


@dataclass
class Verdict:
    sentence: str
    is_entailed: bool = True
    is_divided: bool = False  # it was too long, so it is entailed only if each of its pieces is


class Entailment(Measure):
    def __init__(self, model: str, language: str, device: str) -> None:
        default = ENGLISH_MODEL if language == "en" else MULTILINGUAL_MODEL
        super().__init__(model or default, language, device)
        self._judge = _judge(self.model, device)
        self.network = self._judge.network
        window = f"window:{self._judge.window}"
        self.signature = f"entailment|{self._judge.signature}|{window}|references:pooled"

    def score(self, texts: Texts) -> dict[str, Floats]:
        references = list(map("\n".join, texts.references))
        verdicts = {"entailment_reference": self.verdicts(texts.summaries, references)}
        if texts.documents is not None:
            verdicts["entailment_summary"] = self.verdicts(
                texts.documents, texts.summaries, searches=True
            )
        columns = {
            name: np.array(list(map(_share, rows)), float) for name, rows in verdicts.items()
        }
        if texts.documents is not None:
            blank = list(map(is_blank, texts.documents))
            warn_about_rows(texts.ids, blank, "the document is blank, so it judges no summary.")
            columns["entailment_summary"][np.array(blank, bool)] = np.nan
        warn_about_rows(
            texts.ids,
            [
                any(verdict.is_divided for row in rows for verdict in row)
                for rows in zip(*verdicts.values(), strict=True)
            ],
            f"a sentence has more than {self._judge.room // 2:,} tokens, half of what the NLI "
            "model reads. It is judged in pieces, and counts as entailed if all of them are.",
        )
        return columns

    def verdicts(
        self, premises: Sequence[str], claims: Sequence[str], *, searches: bool = False
    ) -> list[list[Verdict]]:
        """For each pair of texts, whether the first entails each sentence of the second.

        NLI models learn on short premises, and miss much in a long one. So a document `searches`
        for a claim's closest sentences. A summary does so only if it is too long to be read whole.
        """
        found = [list(map(Verdict, _sentences(text))) for text in claims]
        for rows in in_parts(range(len(found)), "entailment"):
            questions = []
            for row in rows:
                premise = _Premise(premises[row], self._judge, self.language)
                for verdict in found[row]:
                    if not premise.states(verdict.sentence):
                        parts = pieces(verdict.sentence, self._judge.length, self._judge.room // 2)
                        verdict.is_divided = len(parts) > 1
                        questions += [
                            (verdict, part, premise.passages(part, searches)) for part in parts
                        ]
            self._settle(questions)
        return found

    def _settle(self, questions: list[tuple[Verdict, str, Iterator[str]]]) -> None:
        """In each round, a claim that nothing has yet entailed meets its next passage."""
        while questions:
            upcoming = [next(passages, None) for _, _, passages in questions]
            for (verdict, _, _), passage in zip(questions, upcoming, strict=True):
                verdict.is_entailed &= passage is not None
            asked = [
                (question, passage)
                for question, passage in zip(questions, upcoming, strict=True)
                if passage and question[0].is_entailed
            ]
            answers = self._judge.entails([(passage, claim) for (_, claim, _), passage in asked])
            questions = [each for (each, _), yes in zip(asked, answers, strict=True) if not yes]


class _Premise:
    def __init__(self, text: str, judge: Judge, language: str) -> None:
        self._sentences, self._judge = _sentences(text), judge
        self._stated = set(map(_bare, self._sentences))
        self._language = OTHER if language == "en" else language  # which keeps all letters
        self._stem = stemmer(language)

    def states(self, sentence: str) -> bool:
        """A whole sentence of the premise needs no model. A part of one may mean something else."""
        return _bare(sentence) in self._stated

    def passages(self, claim: str, searches: bool) -> Iterator[str]:
        """The likeliest first. They hold the whole premise, and each fits beside `claim`."""
        parts, lengths, terms = self._parts
        room, wanted = self._judge.room - self._judge.length(claim), self._terms(claim)
        runs = list(map(list, windows(lengths, room)))
        if searches or len(runs) > 1:
            runs.sort(key=lambda run: -len(wanted & set().union(*(terms[i] for i in run))))
            runs.insert(0, closest(wanted, terms, lengths, room))
        return iter(dict.fromkeys(" ".join(parts[i] for i in run) for run in runs if run))

    @cached_property
    def _parts(self) -> tuple[list[str], list[int], list[set[str]]]:
        length, most = lru_cache(None)(self._judge.length), self._judge.room // 2
        parts = [part for sentence in self._sentences for part in pieces(sentence, length, most)]
        return parts, list(map(length, parts)), list(map(self._terms, parts))

    def _terms(self, text: str) -> set[str]:
        return set(map(self._stem, words(text, self._language)))


def _sentences(text: str) -> list[str]:
    return [" ".join(line.split()) for line in text.split("\n") if not is_blank(line)]


def _bare(sentence: str) -> str:
    return "".join(sentence.casefold().split())


def _share(verdicts: Sequence[Verdict]) -> float:
    return 100 * sum(verdict.is_entailed for verdict in verdicts) / max(len(verdicts), 1)
