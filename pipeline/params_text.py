"""Write `params.yaml` back, with its comments."""

import io
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap


def as_text(document: dict[str, Any]) -> str:
    """Each section is a block indented by two spaces, however it was written."""
    for part in (document, *document.values()):
        if isinstance(part, CommentedMap) and part:  # an empty one has no block form
            part.fa.set_block_style()
    yaml, text = YAML(), io.StringIO()
    yaml.width = 200
    yaml.representer.add_representer(
        type(None), lambda writer, _: writer.represent_scalar("tag:yaml.org,2002:null", "null")
    )
    yaml.dump(document, text)
    # Comments come back with the line ends that they were read with.
    return text.getvalue().replace("\r\n", "\n")
