"""The `inbound` command. A command's module is imported only when it runs, which keeps start-up short."""

import contextlib
import importlib

import click

from inbound.errors import SetupError
from inbound.memory import without_rich

# name: (module in this package, command in it, summary)
COMMANDS = {
    "up": ("up", "up", "Run the whole service."),
    "demo": ("demo", "demo", "Show what inbound does, on sample newsletters."),
    "connect": ("intake.connect", "connect", "Follow a mailbox: Gmail, Outlook, iCloud or any IMAP server."),
    "disconnect": ("intake.connect", "disconnect", "List connected mailboxes, or stop following one."),
    "import": ("intake.importing", "import_", "Take in .eml files, folders, Maildir and mbox."),
    "links": ("links", "links", "Show or export the reading list."),
    "status": ("status", "status", "Show the pipeline's health."),
    "parse": ("parse", "parse", "Show what one mail yields, storing nothing."),
    "senders": ("library.senders", "senders", "Allow, mute, forget or list senders."),
    "publications": ("library.publications", "publications", "List, mute, rename or merge publications."),
    "delete": ("library.delete", "delete", "Delete mail, a publication or a dead letter."),
    "held": ("library.held", "held", "List held mail."),
    "release": ("library.held", "release", "Let held mail through."),
    "failed": ("intake.dead_letters", "failed", "List dead letters."),
    "retry": ("intake.dead_letters", "retry", "Process dead letters again."),
    "dismiss": ("intake.dead_letters", "dismiss", "Stop reporting dead letters or refused mail."),
    "webhooks": ("webhooks", "webhooks", "List or resend undelivered events."),
    "reprocess": ("library.reprocess", "reprocess", "Extract links from stored mail again."),
    "export": ("library.export", "export", "Write all mail as an mbox, or liked stories as notes."),
    "backup": ("library.backup", "backup", "Write the whole library to a file."),
    "restore": ("library.backup", "restore", "Read a backup into an empty library."),
    "serve": ("serve", "serve", "Run the listeners only."),
    "migrate": ("upkeep", "migrate", "Bring the database's schema up to date."),
    "reconcile": ("upkeep", "reconcile", "Give every waiting mail a live job."),
    "prune": ("upkeep", "prune", "Delete old intake rows, jobs and events."),
}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, name, _ = COMMANDS[cmd_name]
        with without_rich() if cmd_name in ("up", "serve") else contextlib.nullcontext():
            command: click.Command = getattr(importlib.import_module(f"inbound.cli.{module}"), name)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        try:
            return super().resolve_command(ctx, args)
        except click.NoSuchCommand as error:  # click suggests only commands that are loaded
            raise click.NoSuchCommand(error.command_name, possibilities=COMMANDS, ctx=ctx) from None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, _, summary) in COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except SetupError as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="inbound")
def main() -> None:
    """Turn email newsletters into one ranked, de-duplicated reading list."""
