"""Commands that spread a project's work over processes and machines."""

import re

import click


@click.command()
def prefill() -> None:
    """Run the stale stages side by side, for `dvc repro` to publish.

    The workers are those of `runtime` in params.yaml.
    """
    from latsum.pipeline.run.prefill import prefill

    prefill()


@click.command()
@click.option(
    "--address",
    metavar="HOST",
    default="127.0.0.1",
    show_default=True,
    help="Where to listen. Anyone who can reach it can disturb the runs.",
)
@click.option("--port", type=click.IntRange(1, 65535), default=8082, show_default=True)
@click.option(
    "--worker-timeout",
    metavar="SECONDS",
    type=click.FloatRange(min=1),
    default=15,
    show_default=True,
    help="A worker that is silent for so long counts as dead.",
)
def scheduler(address: str, port: int, worker_timeout: float) -> None:
    """Start luigid, Luigi's central scheduler, for workers on several machines."""
    from latsum.pipeline.run.scheduler import serve

    if not address.strip():  # as from an unset shell variable; it would mean every interface
        raise click.BadParameter("It is empty.", param_hint="--address")
    serve(address, port, worker_timeout)


@click.command()
@click.option("--scheduler", "url", metavar="URL", required=True, help="As in http://host:8082")
@click.option("--device", default="auto", show_default=True, help="auto, cpu, cuda or cuda:N")
def worker(url: str, device: str) -> None:
    """Take shards and training from a scheduler. Start it in the project's shared folder."""
    from latsum.pipeline.base.launch import DEVICE_NAMES, SCHEDULER_URLS
    from latsum.pipeline.run.worker import work

    if not re.match(DEVICE_NAMES, device):
        raise click.BadParameter("Use auto, cpu, cuda or cuda:N.", param_hint="--device")
    if not re.match(SCHEDULER_URLS, url):
        raise click.BadParameter("Write it as http://HOST:PORT.", param_hint="--scheduler")
    work(url, device)
