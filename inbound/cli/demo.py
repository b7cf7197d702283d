"""The main job, shown on sample newsletters."""

import click

from inbound.operations.demo import read_samples
from inbound.operations.samples import samples


@click.command()
def demo() -> None:
    """Send sample newsletters to a throw-away service, and print the reading list that comes of them."""
    click.echo(f"Sending {len(samples())} sample newsletters to a throw-away inbound…\n")
    stories = read_samples()
    for rank, (title, url) in enumerate(stories, 1):
        click.echo(f"{rank:>3}. {click.style(title or 'Untitled', bold=True)}\n     {url}")
    click.echo(
        f"\n{len(stories)} links, best first, each listed once. Start your own library with `inbound up`."
    )
