"""Connecting a mailbox: a few questions, a trial sign-in, and one private file."""

import contextlib
import hashlib
import ssl
import sys
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import click
from imapclient.exceptions import IMAPClientError

from inbound.cli.intake.questions import ask, chosen_folders, start_date
from inbound.errors import SetupError, describe
from inbound.intake.imap import account as accounts
from inbound.intake.imap import oauth, transport
from inbound.intake.imap.account import Account, OAuth
from inbound.intake.imap.known_hosts import KNOWN_HOSTS, KnownHost, at_host, provider_of
from inbound.intake.imap.session import Session
from inbound.settings import load_settings
from inbound.text.clean import printable


@click.command()
@click.argument("address", required=False)
@click.option("--provider", type=click.Choice(list(KNOWN_HOSTS)), help="If the address does not tell.")
@click.option("--host", metavar="HOST[:PORT]", help="Any other IMAP server, with TLS or STARTTLS.")
@click.option("--folder", "folders", multiple=True, metavar="NAME", help="A folder to follow; repeatable.")
@click.option(
    "--only-newsletters/--everything",
    default=None,
    help="What to take. By default, only newsletters from an inbox or archive, and all from other folders.",
)
@click.option("--since", metavar="YYYY-MM-DD|all", help="Leave out mail that arrived before this day.")
@click.option(
    "--ca-file",
    type=click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path),
    help="The server's certificate or its issuer, if the system does not trust it.",
)
@click.option("--client-id", help="Outlook: the id of your app registration.")
@click.option("--tenant", default="common", help="Outlook: needed for a single-tenant registration.")
@click.option("--authority", metavar="URL", help="Outlook: another sign-in service, up to oauth2/v2.0.")
def connect(
    address: str | None,
    provider: str | None,
    host: str | None,
    folders: tuple[str, ...],
    only_newsletters: bool | None,
    since: str | None,
    ca_file: Path | None,
    client_id: str | None,
    tenant: str,
    authority: str | None,
) -> None:
    """Follow the mailbox of ADDRESS. Asks for what is not given; a pipe may give the password.

    Running it again for the same mailbox replaces the earlier choices.
    """
    data_dir = load_settings().data_dir
    address = address or ask("Mail address")
    known = _provider(address, provider, host)
    account = Account(
        known.server,
        known.user_name(address),
        starttls=known.starttls,
        ca_file=ca_file,
        origin="trial",
    )
    try:
        account, access_token = _reachable(account), None
        if known.password is None or client_id:
            account, access_token = _approved(account, client_id, authority, tenant)
        else:
            account = replace(account, password=_password(known))
        with contextlib.closing(Session(account)) as session:
            session.sign_in(access_token)
            click.echo(f"Signed in as {account.name}.")
            chosen = chosen_folders(session.folders(), folders, only_newsletters)
            account = replace(account, folders=chosen, since=start_date(since, chosen))
            for folder in chosen:
                session.examine(folder.name)
    except (IMAPClientError, OSError) as error:
        raise SetupError(f"The connection to {account.server} failed ({describe(error)}).") from None
    path = accounts.save(replace(account, origin="file", connected_at=datetime.now(UTC)), data_dir)
    _print_choices(account)
    click.echo(f"Saved in {path}. A running service starts on it now; otherwise run `inbound up`.")
    if known.trusted_as:
        click.echo(f"This provider rewrites mail, so also set INBOUND_TRUSTED_PROVIDER={known.trusted_as}.")


@click.command()
@click.argument("address", required=False)
def disconnect(address: str | None) -> None:
    """Stop following the mailbox of ADDRESS, and forget its password. With no ADDRESS, list them.

    The mail that was taken stays in the library.
    """
    saved = {path: accounts.load(path) for path in accounts.saved_files(load_settings().data_dir)}
    if address is None:
        for account in saved.values():
            _print_choices(account)
        click.echo("Give the address of the one to remove." if saved else "No mailbox is connected.")
        return
    known = provider_of(address)
    users = {address.lower(), known.user_name(address).lower() if known else ""}
    if not (paths := [path for path, account in saved.items() if account.user.lower() in users]):
        raise click.ClickException(f"{address} is not connected. `inbound disconnect` lists what is.")
    for path in paths:
        path.unlink()
        click.echo(f"Disconnected {saved[path].name}.")


def _provider(address: str, provider: str | None, host: str | None) -> KnownHost:
    if host:
        return at_host(host, KNOWN_HOSTS.get(provider or ""))
    if known := KNOWN_HOSTS[provider] if provider else provider_of(address):
        return known
    answer = ask(f"Provider ({', '.join(KNOWN_HOSTS)}) or IMAP host")
    return KNOWN_HOSTS.get(answer.lower()) or at_host(answer)


def _reachable(account: Account) -> Account:
    """With the kind of TLS that the server speaks, and its certificate if the reader trusts that."""
    try:
        transport.hang_up(transport.connect(account))
    except transport.NotTls:
        if account.starttls:
            raise
        return _reachable(replace(account, starttls=True))
    except transport.Untrusted as untrusted:
        if account.ca_file or account.certificate:
            raise
        certificate = transport.certificate_of(account)
        click.echo(f"{untrusted} Its SHA-256 is {hashlib.sha256(certificate).hexdigest()}.")
        click.echo(
            "Proton Mail Bridge and some private servers make their own. A public provider never does."
        )
        if ask("Trust this certificate? (y/n)", "n").lower() not in ("y", "yes"):
            raise SetupError("Nothing was sent. To name the certificate's issuer, use --ca-file.") from None
        return _reachable(replace(account, certificate=ssl.DER_cert_to_PEM_cert(certificate)))
    return account


def _password(known: KnownHost) -> str:
    if known.password:
        click.echo(known.password)
    if sys.stdin.isatty():
        return str(click.prompt("Password", hide_input=True))
    if not (password := sys.stdin.readline().rstrip("\r\n")):
        raise click.UsageError("Give the password on standard input, or run this in a terminal.")
    return password


def _approved(
    account: Account, client_id: str | None, authority: str | None, tenant: str
) -> tuple[Account, str]:
    if not client_id:
        click.echo(
            "Microsoft takes no passwords. Register an app at https://entra.microsoft.com, for personal "
            "accounts too, and allow public client flows."
        )
    app = OAuth(oauth.authority_for(tenant, authority), client_id or ask("Application (client) id"))
    code = oauth.request_device_code(app)
    click.echo(printable(f"Open {code.verification_uri} and enter the code {code.user_code}"))
    tokens = oauth.wait_for_approval(app, code)
    return replace(account, oauth=replace(app, refresh_token=tokens.refresh_token)), tokens.access_token


def _print_choices(account: Account) -> None:
    for folder in account.folders:
        what = "only newsletters" if folder.only_newsletters else "everything"
        click.echo(
            printable(f"{account.name_of(folder)}: {what}{f' since {account.since}' * bool(account.since)}")
        )
