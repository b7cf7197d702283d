"""What commands that act on rows by id share."""

from collections.abc import Callable, Collection

import click

from inbound.cli.running import ROW_ID

Command = Callable[..., None]


def ids_or_all(name: str, all_help: str) -> Callable[[Command], Command]:
    """Gives a command the ids as `name`, and --all as `everything`."""
    ids = click.argument(name, nargs=-1, type=ROW_ID)
    everything = click.option("--all", "everything", is_flag=True, help=all_help)
    return lambda command: ids(everything(command))


def chosen(ids: tuple[int, ...], everything: bool, source: str) -> list[int] | None:
    """The ids, or None for all. `source` tells the user where to find them."""
    if bool(ids) == everything:
        raise click.UsageError(f"Give either {source}, or --all.")
    return None if everything else list(ids)


def report(action: str, asked: Collection[int], found: Collection[int], noun: str) -> None:
    click.echo(f"{action}: {len(found)}.")
    if unknown := sorted(set(asked) - set(found)):
        raise click.ClickException(f"No {noun} has the id {', '.join(map(str, unknown))}.")
