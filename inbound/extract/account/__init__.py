"""Account mail: password resets, sign-in links and codes, and confirmations."""

from collections.abc import Sequence

from inbound.extract.account.confirmations import confirmation_links
from inbound.extract.account.links import Action, is_headline
from inbound.extract.account.signs import holds_secret
from inbound.mail.body.document import Document
from inbound.mail.model import Mail

__all__ = ["Action", "confirmation_links", "is_account_mail"]


def is_account_mail(mail: Mail, document: Document, confirmations: Sequence[Action] | None = None) -> bool:
    """Such mail holds a secret, so it yields no links and is shown in the Mail view only."""
    if confirmations is None:
        confirmations = confirmation_links(mail, document)
    only_confirms = confirmations and not any(map(is_headline, document.anchors))
    return bool(only_confirms) or holds_secret(mail, document)
