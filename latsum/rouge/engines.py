"""Score summaries with a named engine. Numba and NLTK load only when an engine needs them."""

from collections.abc import Container, Sequence
from importlib.metadata import version
from typing import Literal, get_args

from latsum.errors import LatsumError
from latsum.languages import STEMMED, check_language
from latsum.rouge import perl
from latsum.rouge.limits import check_sentence_lengths
from latsum.rouge.scores import Prepared, Scores, check_references
from latsum.rouge.variants import PLAIN, Variant

Engine = Literal["perl", "fast", "rouge-score"]
ENGINES: tuple[Engine, ...] = get_args(Engine)


def check_engine(engine: Engine, language: str = "en") -> Engine:
    """The engine that will run. Fail now if it cannot, rather than after hours of training."""
    check_language(language)
    if engine not in ENGINES:
        raise LatsumError(f"There is no ROUGE engine {engine!r}. Choose from {', '.join(ENGINES)}.")
    if engine == "perl":
        if language != "en":
            return "fast"  # the script reads only ASCII, and stems it as English
        perl.find_perl()
    return engine


def score_rows(rows: Prepared, engine: Engine, variant: Variant = PLAIN) -> Scores:
    if not (variant.is_limited and rows.foreign):
        return score(rows.summaries, rows.references, engine, rows.language, variant)
    variant.check(engine)
    # The script would count the words and bytes of a foreign row's codes.
    return score(*rows.as_written(), "fast", rows.language, variant, rows.foreign)


def score(
    summaries: Sequence[str],
    references: Sequence[Sequence[str]],
    engine: Engine,
    language: str = "en",
    variant: Variant = PLAIN,
    foreign: Container[int] = (),
) -> Scores:
    """Score each summary against its list of references. A newline is a sentence break."""
    engine = check_engine(engine, language)
    variant.check(engine)
    check_references(len(summaries), references)
    if len(summaries) == 0:
        raise LatsumError("There are no summaries to score. Give at least one.")
    if engine != "fast":
        for row, (summary, group) in enumerate(zip(summaries, references, strict=True), 1):
            check_sentence_lengths(summary, group, f"Row {row}", engine)
    about = signature(engine, language, variant), variant.is_limited
    if engine == "perl":
        return Scores(*perl.run_script(summaries, references, variant), *about)

    from latsum.rouge.bootstrap import bootstrap

    if variant != PLAIN:
        from latsum.rouge import fast_variants

        scores = fast_variants.score_documents(summaries, references, language, variant, foreign)
    elif engine == "fast":
        from latsum.rouge import fast

        scores = fast.score_documents(summaries, references, language)
    else:
        from latsum.rouge import google

        scores = google.score_documents(summaries, references, language)
    return Scores(scores, *bootstrap(scores), *about)


def signature(engine: Engine, language: str, variant: Variant = PLAIN) -> str:
    if language == "en":
        stems = "stems:nltk-porter" if engine == "rouge-score" else "stems:wordnet+porter"
    elif language not in STEMMED:
        stems = f"language:{language}|tokens:unicode|stems:none"
    else:
        stems = f"language:{language}|tokens:unicode|stems:snowball-{version('PyStemmer')}"
    if engine == "rouge-score":
        measure = f"rouge-score {version('rouge-score')} (not official)"
        settings = f"{stems}|rougeL:rougeLsum|references:best|bootstrap:1000"
    elif language == "en":
        measure = "ROUGE-1.5.5 (official)"
        settings = f"flags:{' '.join([perl.FLAGS, *variant.flags])}|{stems}|references:pooled"
    else:
        measure = "Unicode ROUGE (not official)"
        flags = f"flags:{' '.join(variant.flags)}|" if variant.flags else ""
        settings = f"{flags}{stems}|references:pooled|bootstrap:1000"
    return f"{measure}|engine:{engine}|{settings}"
