"""Asking before a change that cannot be undone."""

from typing import TypeVar

import click

from inbound.db.pool import Connection
from inbound.library.read.publications import get_publication
from inbound.text.clean import printable

T = TypeVar("T")

YES = click.option("--yes", "-y", is_flag=True, help="Do not ask first.")


def confirm(question: str, yes: bool) -> None:
    if not yes:
        click.confirm(f"{printable(question)} This cannot be undone.", abort=True)


def require(found: T | None, wanted: int, noun: str = "publication") -> T:
    if not found:
        raise click.ClickException(f"No {noun} has the id {wanted}.")
    return found


async def describe_publication(connection: Connection, publication_id: int) -> str | None:
    found = await get_publication(connection, publication_id)
    return f"“{found.name}” (issues: {found.issues})" if found else None
