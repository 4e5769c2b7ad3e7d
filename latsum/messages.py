"""Messages go to standard error, so that standard output holds only data."""

import logging

import click


class _StderrHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = f"{record.levelname.title()}: " if record.levelno >= logging.WARNING else ""
        click.echo(prefix + self.format(record), err=True)


def send_messages_to_stderr() -> None:
    logger = logging.getLogger("latsum")
    logger.handlers = [_StderrHandler()]
    logger.setLevel(logging.INFO)
    # Some libraries give the root logger a handler, which would print each message again.
    logger.propagate = False
