"""Which publication a mail belongs to. Pure; docs/publications.md gives the rules in words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from inbound.library.senders import MAX_ADDRESS_LENGTH, storable_address
from inbound.library.write.model import Contents, StoredMail
from inbound.mail.model import Mail
from inbound.text.terms import terms
from inbound.trust.model import Result, Verdict
from inbound.urls.sites import SHARED_DOMAINS, owned_domain, publishes_on

MAX_NAME_LENGTH = 200


class Sender(NamedTuple):
    """One way in which a publication's mail names itself."""

    list_id: str | None
    address: str | None  # None for a discussion list
    name: str | None  # its words in lower case


@dataclass(frozen=True, slots=True)
class Claim:
    """What a mail says of its publication, and how far that can be believed."""

    sender: Sender
    name: str | None
    address: str | None
    unsubscribe_url: str | None
    subject: str
    received_at: datetime
    verdict: Verdict
    forwarded: bool
    writer: str | None  # who sent this very message: for a forward, the forwarder
    dmarc: Result  # "unchecked" for a forward, whose own result speaks of the forwarder

    @property
    def is_post(self) -> bool:
        """To a discussion list."""
        return self.sender.address is None


def claim_of(mail: Mail, contents: Contents, stored: StoredMail) -> Claim | None:
    """None for account mail, and for mail that names no sender."""
    address = storable_address(mail.sender.address) if mail.sender else None
    list_id = mail.list_id and mail.list_id[:MAX_ADDRESS_LENGTH]
    if contents.account or not (address or list_id):
        return None
    name = mail.publication and mail.publication[:MAX_NAME_LENGTH]
    return Claim(
        sender=Sender(
            list_id, None if list_id and mail.discussion else address, _comparable(name or "") or None
        ),
        name=name,
        address=address,
        unsubscribe_url=_unsubscribe_url(
            (
                *sorted(mail.list_unsubscribe, key=lambda url: url.startswith("http:")),
                contents.unsubscribe_url or "",
            )
        ),
        subject=mail.subject or "",
        received_at=stored.received_at,
        verdict=stored.verdict,
        forwarded=mail.forwarded,
        writer=(stored.forwarded_by if stored.dmarc != "fail" else None) if mail.forwarded else address,
        dmarc="unchecked" if mail.forwarded else stored.dmarc,
    )


def matches(claim: Claim, known: Sequence[tuple[Sender, int]]) -> Iterator[int]:
    """The ids of the publications that a mail may belong to, the likeliest first."""
    mine = claim.sender
    yield from (found for sender, found in known if sender == mine)
    ours = [(sender, found) for sender, found in known if _may_be_same_owner(claim, sender.address)]
    lists = {found for sender, found in known if sender.list_id}
    if mine.list_id:
        yield from (found for sender, found in ours if sender.list_id == mine.list_id)
        yield from (found for sender, found in known if sender[:2] == mine[:2])
        # The first issue finds the publication that its welcome mail, or a forward, has made.
        ours = [(sender, found) for sender, found in ours if found not in lists]
    yield from (found for sender, found in ours if mine.name and sender.name == mine.name)

    here = [(sender, found) for sender, found in ours if sender.address == claim.address]
    named = {found for sender, found in here if sender.name}
    yield from (found for _, found in reversed(here) if not mine.name or found not in named)
    # A sender that has a List-Id gives one to each of its letters, so mail without one is no new letter.
    if len({found for _, found in here}) == 1 and (mine.list_id or here[0][1] in lists):
        yield here[0][1]
    subject = f" {_comparable(claim.subject)} "
    yield from (found for sender, found in here if sender.list_id and f" {sender.name} " in subject)


def is_believed(claim: Claim, writers: set[str], allowed: set[str], verified: bool) -> bool:
    """Anyone can forward mail or post to a list, and that must not mix strangers with trusted mail.

    `writers` sent the publication's mail so far, and `verified` says that it passes DMARC.
    """
    if any(same_owner(claim.writer, writer, claim.dmarc) for writer in writers):
        return True
    trusted = writers & allowed
    if claim.writer in allowed:
        return claim.forwarded or bool(trusted)
    if claim.forwarded:
        return not (trusted or verified)
    return not trusted or trusted != writers


def same_owner(address: str | None, other: str | None, dmarc: Result) -> bool:
    """Anyone can write any List-Id or name, so these count only among the addresses of one owner."""
    if not address or not other:
        return False
    (user, _, domain), (other_user, _, other_domain) = address.rpartition("@"), other.rpartition("@")
    if domain in SHARED_DOMAINS or other_domain in SHARED_DOMAINS:
        return domain == other_domain and user.partition("+")[0] == other_user.partition("+")[0]
    return domain == other_domain or (dmarc == "pass" and owned_domain(domain) == owned_domain(other_domain))


def _may_be_same_owner(claim: Claim, other: str | None) -> bool:
    """A subdomain is likely its parent's, even where DMARC does not show it."""
    shorter, longer = sorted(
        (f".{(one or '').rpartition('@')[2]}" for one in (claim.address, other)), key=len
    )
    return same_owner(claim.address, other, "pass" if longer.endswith(shorter) else claim.dmarc)


def speaks_for(mail: StoredMail, site: str | None) -> bool:
    """Anyone can name the site's owner in a forward, or in a From that fails DMARC."""
    is_credible = mail.allowed or (not mail.forwarded and mail.dmarc != "fail")
    return is_credible and publishes_on(mail.sender_address, site)


def _unsubscribe_url(urls: Sequence[str]) -> str | None:
    """The header's link before the body's, and either before a mail address."""
    schemes = (("https://", "http://"), "mailto:")
    return next((url for scheme in schemes for url in urls if url.lower().startswith(scheme)), None)


def _comparable(name: str) -> str:
    return " ".join(terms(name)).removeprefix("the ")[:MAX_NAME_LENGTH]
