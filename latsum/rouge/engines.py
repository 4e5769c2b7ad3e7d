"""Score summaries with a named engine. Numba and NLTK load only when an engine needs them."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Literal, get_args

from latsum.errors import LatsumError
from latsum.languages import STEMMED, check_language
from latsum.rouge import perl
from latsum.rouge.limits import check_sentence_lengths
from latsum.rouge.scores import Scores, check_references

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


def score(
    summaries: Sequence[str],
    references: Sequence[Sequence[str]],
    engine: Engine,
    language: str = "en",
) -> Scores:
    """Score each summary against its list of references. A newline is a sentence break."""
    engine = check_engine(engine, language)
    check_references(len(summaries), references)
    if len(summaries) == 0:
        raise LatsumError("There are no summaries to score. Give at least one.")
    if engine != "fast":
        for row, (summary, group) in enumerate(zip(summaries, references, strict=True), 1):
            check_sentence_lengths(summary, group, f"Row {row}", engine)
    if engine == "perl":
        return Scores(*perl.run_script(summaries, references), signature(engine, language))

    from latsum.rouge.bootstrap import bootstrap

    if engine == "fast":
        from latsum.rouge.fast import score_documents
    else:
        from latsum.rouge.google import score_documents
    per_document = score_documents(summaries, references, language)
    return Scores(per_document, *bootstrap(per_document), signature(engine, language))


def signature(engine: Engine, language: str) -> str:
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
        settings = f"flags:{perl.FLAGS}|{stems}|references:pooled"
    else:
        measure = "Unicode ROUGE (not official)"
        settings = f"{stems}|references:pooled|bootstrap:1000"
    return f"{measure}|engine:{engine}|{settings}"
