"""`latsum text`: a file as `latsum summarize` reads it."""

import json
from pathlib import Path

import click


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--encoding", default="utf-8", show_default=True, metavar="NAME")
@click.option("--blocks", is_flag=True, help="Give each block and its kind, as JSON Lines.")
def text(file: Path, encoding: str, blocks: bool) -> None:
    """Print the text that is read from a PDF, Word, HTML or text file.

    A summary's `start` and `end` count its characters.
    """
    from latsum.cli.output.destinations import destination
    from latsum.input_file import read_input_file
    from latsum.messages import printable

    document = read_input_file(file, encoding)
    with destination(None) as output:
        if not blocks:
            # Only a terminal needs its control codes spelt out, which would move the offsets.
            shown = f"{printable(document.text).rstrip()}\n" if output.isatty() else document.text
            output.write(shown.encode(errors="replace"))
        for kind, start, end, *_ in document.blocks if blocks else ():
            place = {"start": start, "end": end, "page": document.page_at(start)}
            line = json.dumps({"kind": kind, **place, "text": document.text[start:end]})
            output.write(f"{line}\n".encode())  # ASCII cannot drive a terminal
        output.flush()
