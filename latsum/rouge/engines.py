"""Score summaries with a named engine. Numba and NLTK load only when an engine needs them."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Literal, get_args

from latsum.errors import LatsumError
from latsum.rouge import perl
from latsum.rouge.inputs import check_references
from latsum.rouge.scores import Scores

Engine = Literal["perl", "fast", "rouge-score"]
ENGINES: tuple[Engine, ...] = get_args(Engine)


def check_engine(engine: Engine) -> None:
    """Fail now if the engine cannot run here, rather than after hours of training."""
    if engine not in ENGINES:
        raise LatsumError(f"There is no ROUGE engine {engine!r}. Choose from {', '.join(ENGINES)}.")
    if engine == "perl":
        perl.find_perl()


def score(summaries: Sequence[str], references: Sequence[Sequence[str]], engine: Engine) -> Scores:
    """Score each summary against its list of references. A newline is a sentence break."""
    check_engine(engine)
    check_references(len(summaries), references)
    if len(summaries) == 0:
        raise LatsumError("There are no summaries to score. Give at least one.")
    if engine == "perl":
        return Scores(*perl.run_script(summaries, references), _signature(engine))

    from latsum.rouge.bootstrap import bootstrap

    if engine == "fast":
        from latsum.rouge.fast import score_documents
    else:
        from latsum.rouge.google import score_documents
    per_document = score_documents(summaries, references)
    return Scores(per_document, *bootstrap(per_document), _signature(engine))


def _signature(engine: Engine) -> str:
    if engine == "rouge-score":
        measure = f"rouge-score {version('rouge-score')} (not official)"
        settings = "stems:nltk-porter|rougeL:rougeLsum|references:best|bootstrap:1000"
    else:
        measure = "ROUGE-1.5.5 (official)"
        settings = f"flags:{perl.FLAGS}|stems:wordnet+porter|references:pooled"
    return f"{measure}|engine:{engine}|{settings}"
