"""Everything that is read from a mail's bytes. Pure, and run in the parser process."""

from dataclasses import dataclass, replace
from typing import Literal

from inbound.extract.confirmations import confirmation_links
from inbound.extract.encoding import links_as_json
from inbound.extract.model import Action
from inbound.extract.stories import extract_links
from inbound.mail.html import read_document
from inbound.mail.mime import parse_mail
from inbound.mail.model import Mail
from inbound.trust.evidence import Evidence, gather_evidence


@dataclass(frozen=True, slots=True)
class Reading:
    mail: Mail  # without its bodies
    links_json: str
    confirmation_links: tuple[Action, ...]
    evidence: Evidence


def read(raw: bytes, parser: Literal["html5lib", "lexbor"], with_text: bool = False) -> Reading:
    mail = parse_mail(raw)
    document = read_document(mail, parser)
    return Reading(
        mail=replace(mail, html=None, text=None),
        links_json=links_as_json(extract_links(mail, document)),
        confirmation_links=confirmation_links(mail, document),
        evidence=gather_evidence(mail, document, with_text),
    )
