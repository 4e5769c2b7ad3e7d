"""Read Python without running it: what it imports, and a digest that comments do not move."""

import ast
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from latsum.errors import LatsumError
from latsum.pipeline.base.files import md5


def parse(source: Path, content: bytes) -> ast.Module:
    try:
        return ast.parse(content, source)
    except SyntaxError as error:
        raise LatsumError(f"{source} is not valid Python: {error}") from error


def syntax_digest(tree: ast.AST) -> str:
    """The same in every version of Python, which `ast.dump` is not."""
    parts: list[str] = []

    def add(node: object) -> None:
        if isinstance(node, ast.AST):
            parts.append(f"({type(node).__name__}")
            for name in sorted(node._fields):
                value = getattr(node, name, None)
                if isinstance(node, ast.JoinedStr):  # some versions put empty text between parts
                    value = [part for part in node.values if getattr(part, "value", None) != ""]
                elif isinstance(value, list):
                    value = [item for item in value if not is_idle(item)]
                # A later Python may add a field, which older syntax leaves empty.
                if value is not None and value != [] and name != "kind":
                    parts.append(name)
                    add(value)
            parts.append(")")
        elif isinstance(node, list):
            for item in node:
                add(item)
        else:
            parts.append(ascii(node))

    add(tree)
    return md5(" ".join(parts).encode()).hexdigest()[:12]


def is_idle(node: object) -> bool:
    """A docstring, or the `pass` that stands where there is none."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return isinstance(node.value.value, str)
    return isinstance(node, ast.Pass)


def imports_in(
    nodes: Iterable[ast.AST], package: list[str], unused: Collection[str] = ()
) -> Iterator[str]:
    """Each may be a module, or a name in one."""
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            start = package[: len(package) + 1 - node.level] if node.level else []
            module = ".".join(filter(None, [*start, node.module]))
            for alias in node.names:
                if (alias.asname or alias.name) not in unused:
                    yield from (module, f"{module}.{alias.name}")
