"""The params that cut documents short in training, so that the report can track only those."""

from pydantic import create_model

from latsum.models.writing.settings import WriterShape
from latsum.pipeline.systems import SYSTEM_STAGES
from latsum.section import Section


def _limits_in(name: str, section: type[Section]) -> type[Section] | None:
    fields = section.model_fields
    if issubclass(section, WriterShape):
        keys = ["max_source_words"]
    elif "max_sentences" in fields:  # elsewhere, max_words is the length of a summary
        keys = [key for key in ("max_sentences", "max_words") if key in fields]
    else:
        return None
    own = {key: (int, fields[key]) for key in keys}
    return create_model(f"{name}_limits", __base__=Section, **own)  # type: ignore[call-overload,no-any-return]


# By section: the system that it belongs to, and a class with just its limits.
LIMITS = {
    name: (system, limits)
    for system, stages in SYSTEM_STAGES.items()
    for stage in stages
    for name, section in stage(system=system).section_types().items()
    if (limits := _limits_in(name, section))
}
