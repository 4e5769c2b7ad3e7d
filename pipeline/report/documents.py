"""One document as the page and `latsum show` present it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from latsum.languages import CHARACTER_SCRIPTS
from latsum.pipeline.report.run import Row, Run
from latsum.pipeline.stages.corpus.tokenized import highlights_of
from latsum.rouge.scores import Floats
from latsum.rouge.terms import stemmer, words

SAMPLED, EXTREMES = 6, 3
REWARD = "the compressor's reward (Equation 4), times 100"
OVERLAP = "ROUGE-1 F1, since LATENT's compressor is not trained here"
# A reference with more has its first so many in the heat map.
MOST_HIGHLIGHTS = 12
_FULL_WIDTH = f"[{CHARACTER_SCRIPTS}\u3001-\u303f\uff01-\uff65]"
_SPACE_BY_A_CHARACTER = re.compile(f"(?<={_FULL_WIDTH}) | (?={_FULL_WIDTH})")


class Sentence(NamedTuple):
    number: int  # from 0, as in the tables
    text: str
    pickers: list[str]
    heat: list[float]  # for each highlight


class Summary(NamedTuple):
    text: str
    f: list[float]
    picks: list[int]
    is_extract: bool  # then its picks say all that its text does


class Document(NamedTuple):
    id: str
    highlights: list[str]
    summaries: dict[str, Summary]
    sentences: list[Sentence]
    left_out: int  # sentences
    heat_measure: str

    @property
    def hottest(self) -> float:
        return max(max(sentence.heat) for sentence in self.sentences) or 1


def rows_to_show(run: Run, best: str | None) -> dict[str, list[int]]:
    """A seeded sample, and where the best system gains and loses most against its rival."""
    count = len(run.column("tokenize", "id"))
    sample = np.random.default_rng(0).choice(count, min(SAMPLED, count), replace=False)
    groups = {"A random sample": sorted(sample.tolist())}
    if best and (other := rival_of(run, best)):
        gains = mean_gains(run.systems[best], run.systems[other])
        for title, signed in (("wins over", gains), ("losses to", -gains)):
            if rows := [row for row in largest(signed, EXTREMES) if signed[row] > 0]:
                groups[f"{best}'s biggest {title} {other}"] = rows
    return groups


def rival_of(run: Run, system: str) -> str | None:
    """The lead; for the lead itself, or where it is off, the best of the rest."""
    if run.baseline not in (None, system):
        return run.baseline
    others = [name for name in run.systems if name not in ("oracle", system)]
    return max(others, key=lambda name: run.systems[name].f.mean(), default=None)


def mean_gains(system: Row, other: Row) -> Floats:
    """Each document's, in mean F1, between the summaries that are shown: the first seeds'."""
    return np.asarray((system.f_by_seed[0] - other.f_by_seed[0]).mean(axis=1))


def largest(values: Floats, count: int) -> list[int]:
    return list(np.argsort(-values, kind="stable")[:count].tolist())


def documents(run: Run, rows: Sequence[int], most_sentences: int | None = None) -> list[Document]:
    """Past `most_sentences`, only the picked ones are kept."""

    def values(stage: str, name: str) -> list[Any]:
        return list(run.column(stage, name).take(rows).to_pylist())

    ids, tokens = values("tokenize", "id"), values("tokenize", "sentences")
    highlights = list(map(highlights_of, values("tokenize", "references")))
    covering = {name: replace(row, ids=tuple(ids)) for name, row in run.rows.items()}
    summaries = [
        {
            name: _summary(row, at, tokens[at])
            for name, row in covering.items()
            if id_ in row.covered
        }
        for at, id_ in enumerate(ids)
    ]
    # Under a budget, the system `oracle` differs from the labels.
    picks = [
        {name: summary.picks for name, summary in own.items()}
        | ({} if "oracle" in own else {"oracle": labelled})
        for own, labelled in zip(summaries, values("oracle", "picks"), strict=True)
    ]
    kept = [
        sorted(set(range(len(sentences))[:most_sentences]).union(*picked.values()))
        for sentences, picked in zip(tokens, picks, strict=True)
    ]
    pairs = [
        ([sentences[number] for number in numbers], targets[:MOST_HIGHLIGHTS])
        for sentences, numbers, targets in zip(tokens, kept, highlights, strict=True)
    ]
    measure, heats = _heat(run, pairs)

    found = []
    for at, originals in enumerate(values("tokenize", "originals")):
        sentences = [
            Sentence(n, originals[n], [name for name, own in picks[at].items() if n in own], heat)
            for n, heat in zip(kept[at], heats[at], strict=True)
        ]
        left_out = len(originals) - len(sentences)
        shown = list(map(readable, highlights[at]))
        found.append(Document(ids[at], shown, summaries[at], sentences, left_out, measure))
    return found


def readable(tokens: str) -> str:
    """Each Chinese or Japanese character is a token, but people read them with no spaces."""
    return _SPACE_BY_A_CHARACTER.sub("", tokens)


def _summary(system: Row, row: int, sentences: Sequence[str]) -> Summary:
    text, picks = system.summaries[row], system.picks[row]
    is_extract = bool(picks) and text == "\n".join(sentences[pick] for pick in picks)
    return Summary(readable(text), system.f_by_seed[0, row].tolist(), picks, is_extract)


def _heat(
    run: Run, pairs: Sequence[tuple[list[str], list[str]]]
) -> tuple[str, list[list[list[float]]]]:
    if "compressor" not in run.models:
        return OVERLAP, [_overlaps(*pair, run.language) for pair in pairs]
    from latsum.models.nn.devices import prepare_device
    from latsum.models.paper.compress import Compressor
    from latsum.models.paper.reward import score_matrices

    # The `rewards` table has no test documents, and only the first sentences of the others.
    model = Compressor.load(next(iter(run.models["compressor"].values())))
    matrices = score_matrices(model.to(prepare_device("cpu", threads=1)), pairs)
    return REWARD, [(100 * matrix).tolist() for matrix in matrices]


def _overlaps(sentences: list[str], highlights: list[str], language: str) -> list[list[float]]:
    """Counted here, since the scorer's kernels take longer to load than this takes to run."""

    def stems(text: str) -> Counter[str]:
        return Counter(map(stemmer(language), words(text, language)))

    wanted = list(map(stems, highlights))
    return [
        [200 * (held & each).total() / (held.total() + each.total() or 1) for each in wanted]
        for held in map(stems, sentences)
    ]
