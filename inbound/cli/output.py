"""Printing for people. Mail's text stays text: no markup and no terminal escapes."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

import click
import orjson
from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from inbound.text.clean import printable

T = TypeVar("T")


def print_list(items: Sequence[T], row: Callable[[T], dict[str, object]], empty: str, as_json: bool) -> None:
    """`row` gives an item's cells by their headings."""
    if as_json:
        print_json(items)
    elif items:
        print_table(list(row(items[0])), (list(row(item).values()) for item in items))
    else:
        click.echo(empty)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A table that wraps on a terminal, and keeps each row on one line in a pipe."""
    columns = (Column(heading, overflow="fold") for heading in headings)
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*(Text("" if cell is None else printable(str(cell))) for cell in row))
    console = Console()
    if console.is_terminal:
        console.print(table)
        return
    console.width = 100_000
    with console.capture() as captured:
        console.print(table)
    for line in captured.get().splitlines():
        click.echo(line.rstrip())


def print_json(value: object) -> None:
    click.echo(orjson.dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_UTC_Z))
