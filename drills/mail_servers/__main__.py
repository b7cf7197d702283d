"""Each entrance against real mail servers, on loopback: `python -m drills.mail_servers [NAME]...`.

Needs root on Debian, so run it in a container. It installs swaks, PHP and Dovecot, and only unpacks
Exim and Postfix. Each server gets a scratch configuration, and can reach neither DNS nor another host.
"""

import os
import shutil
import tempfile
from pathlib import Path

import click

from drills.mail_servers import dovecot, exim, postfix, swaks
from drills.mail_servers.programs import install, run

DRILLS = {
    "exim": exim.relay,
    "cpanel": exim.forwarder,
    "postfix": postfix.relay,
    "lmtp": postfix.lmtp,
    "swaks": swaks.smtp,
    "dovecot": dovecot.imap,
}


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(DRILLS)))
def main(names: tuple[str, ...]) -> None:
    if os.geteuid() or not shutil.which("apt-get"):
        raise click.ClickException("Run this as root on Debian, in a container: mail servers change user.")
    run("apt-get", "update")
    install("swaks", "libnet-ssleay-perl", "php-cli")
    for name in names or DRILLS:
        folder = Path(tempfile.mkdtemp(prefix=f"inbound-{name}-"))
        folder.chmod(0o755)
        click.echo(f"\n{name} (its configuration and log are kept in {folder} if it fails)")
        DRILLS[name](folder)
        shutil.rmtree(folder)


main()
