"""A mail's own text and its search terms. Pure, so that the parser process loads no database library."""

from dataclasses import dataclass

from inbound.extract.account import is_account_mail
from inbound.extract.issue.text import SharedText, issue_text
from inbound.mail.body.read import Parser, read_document
from inbound.text.terms import terms

MAX_INDEXED_BYTES = 300_000  # about 50,000 words; their keys must fit in a tsvector's megabyte


@dataclass(frozen=True)
class Searchable:
    text: SharedText
    terms: str
    is_old_account_mail: bool = False


def read_searchable(
    raw: bytes, heading: str, reader_addresses: list[str], is_old: bool, parser: Parser
) -> Searchable:
    text = issue_text(raw, parser)
    shared = text.shared(reader_addresses)
    account = is_old and is_account_mail(text.mail, read_document(text.mail, parser))
    return Searchable(shared, search_terms(heading, shared), account)


def search_terms(heading: str, text: SharedText) -> str:
    # The full stop is no term, so no phrase runs from the heading into the text.
    spaced = " ".join([*terms(heading), ".", *terms(text.plain[:MAX_INDEXED_BYTES])])
    return spaced.encode()[:MAX_INDEXED_BYTES].decode(errors="ignore").strip()
