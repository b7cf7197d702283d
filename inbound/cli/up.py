"""The whole service in one command."""

import shlex
import sys

import click

from inbound import tokens
from inbound.db.outages import BriefOutages
from inbound.logs import configure_logging
from inbound.operations.samples import samples
from inbound.operations.up.host import local_address
from inbound.operations.up.supervisor import Supervisor
from inbound.settings import Settings, load_settings


@click.command()
def up() -> None:
    """Run the database, the listeners and a worker for each core, and restart any that ends."""
    configure_logging(BriefOutages())
    settings = load_settings()
    sys.exit(Supervisor(settings).run(lambda: click.echo(welcome(settings, sys.stdout.isatty()))))


def welcome(settings: Settings, on_terminal: bool) -> str:
    """What is not a terminal is probably a log, so it is told where the tokens are and not what they are."""
    address = f"http://{local_address(settings.bind)}"
    if on_terminal:
        from inbound.web.access import sign_in_link  # the web's libraries would stay loaded

        sign_in = f"Sign in: {sign_in_link(settings)}"
    else:
        source = "INBOUND_API_TOKEN" if settings.api_token else settings.data_dir / tokens.API_TOKEN_FILE
        sign_in = f"Sign in with the token in {source}"
    curl = (
        f"curl -H {_token_header(settings, on_terminal)} -H 'Content-Type: message/rfc822' "
        f"--data-binary {shlex.quote(f'@{samples()[0]}')} {shlex.quote(f'{address}/api/ingest/email')}"
    )
    first_mail = "Follow your mailbox with `inbound connect`, or send a sample newsletter:"
    return f"inbound is listening on {address}\n{sign_in}\n{first_mail}\n\n  {curl}\n"


def _token_header(settings: Settings, on_terminal: bool) -> str:
    if not settings.ingest_token:
        return f'"X-Ingest-Token: $(cat {shlex.quote(str(settings.data_dir / tokens.INGEST_TOKEN_FILE))})"'
    if on_terminal:
        return shlex.quote(f"X-Ingest-Token: {settings.ingest_token[0]}")
    return '"X-Ingest-Token: ${INBOUND_INGEST_TOKEN%%,*}"'
