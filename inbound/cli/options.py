"""The options and questions that several commands share."""

from collections.abc import Callable, Collection

import click

from inbound.text.clean import printable
from inbound.text.numbers import counted

Command = Callable[..., None]


class _WholeNumber(click.IntRange):
    name = "whole number"  # as in "'abc' is not a valid whole number"


ROW_ID = _WholeNumber(1, 2**63 - 1)
IDS = click.argument("ids", nargs=-1, required=True, type=ROW_ID)
JSON = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
YES = click.option("--yes", "-y", is_flag=True, help="Do not ask first.")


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


def confirm(question: str, yes: bool) -> None:
    if not yes:
        click.confirm(f"{printable(question)} This cannot be undone.", abort=True)


def report(sentence: str, asked: Collection[int], found: Collection[int], noun: str) -> None:
    """`sentence` has {} where the count goes, as in "Released {}."."""
    click.echo(sentence.format(counted(len(found), noun)))
    require_all(asked, found, noun)


def require_all(asked: Collection[int], found: Collection[int], noun: str) -> None:
    if unknown := sorted(set(asked) - set(found)):
        raise click.ClickException(f"No {noun} has the id {', '.join(map(str, unknown))}.")
