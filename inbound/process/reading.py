"""Everything that is read from a mail's bytes. Pure, and run in the parser process."""

from dataclasses import dataclass, replace
from typing import Literal

from inbound.extract.encoding import links_as_json
from inbound.extract.links import extract
from inbound.extract.model import Action
from inbound.mail.body.read import read_document
from inbound.mail.model import Address, Mail
from inbound.mail.parse import parse_mail
from inbound.text.clean import without_tags
from inbound.trust.screening.evidence import Evidence, gather_evidence


@dataclass(frozen=True)  # with slots it would be slow to pickle
class Reading:
    mail: Mail  # without its bodies
    links_json: str
    confirmation_links: tuple[Action, ...]
    evidence: Evidence


def read(raw: bytes, parser: Literal["html5lib", "lexbor"], with_text: bool = False) -> Reading:
    mail = parse_mail(raw)
    document = read_document(mail, parser)
    links, actions = extract(mail, document)
    # Only the evidence keeps tag characters: all the rest may be passed on to an assistant.
    return Reading(
        mail=_heading(mail),
        links_json=without_tags(links_as_json(links)),
        confirmation_links=tuple(Action(without_tags(action.text), action.href) for action in actions),
        evidence=gather_evidence(mail, document, with_text),
    )


def _heading(mail: Mail) -> Mail:
    return replace(
        mail,
        subject=_untagged(mail.subject),
        sender=mail.sender and Address(_untagged(mail.sender.name), mail.sender.address),
        recipient=_untagged(mail.recipient),
        list_id=_untagged(mail.list_id),
        html=None,
        text=None,
    )


def _untagged(text: str | None) -> str | None:
    return without_tags(text or "") or None
