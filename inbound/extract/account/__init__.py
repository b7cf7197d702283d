"""Account mail: password resets, sign-in links and codes, and confirmations."""

from inbound.extract.account.confirmations import Action, confirmation_links
from inbound.mail.body.document import Document
from inbound.mail.model import Mail

__all__ = ["Action", "confirmation_links", "is_account_mail"]


def is_account_mail(mail: Mail, document: Document) -> bool:
    """Such mail holds a secret, so it yields no links and is shown in the Mail view only."""
    return bool(confirmation_links(mail, document)) and sum(a.look.heading for a in document.anchors) < 3
