"""Which publication a mail belongs to, and what it may say about that publication."""

from inbound.library.senders import MAX_ADDRESS_LENGTH
from inbound.mail.model import Mail
from inbound.trust.model import Authentication, Judgement

# Anyone can claim a List-Id, so only trusted mail from the established domain describes a publication.
# Mail that passed DMARC outranks mail that did not, and among equals the later one wins.
_DESCRIBES = """coalesce(excluded.domain = coalesce(known.domain, excluded.domain)
    AND (excluded.verified, excluded.described_at)
        >= (known.verified, coalesce(known.described_at, '-infinity')), false)"""
_FOUND = "coalesce((SELECT id FROM credited), (SELECT id FROM adopted))"

# Parts of a WITH, over its `mail`. An inline forward has lost its List-Id, so it is matched by address,
# and the first direct issue adopts a publication that only forwards have made.
CREDITING = f"""
    credited AS (
        SELECT (SELECT id FROM publications WHERE address = mail.address
                ORDER BY described_at DESC NULLS LAST, id LIMIT 1) AS id
        FROM mail WHERE forwarded AND key = 'from:' || address
    ), adopted AS (
        UPDATE publications known
        SET key = mail.key, name = coalesce(mail.name, known.name), address = mail.address,
            domain = trusted_domain, unsubscribe_url = mail.unsubscribe_url, described_at = received_at,
            verified = dmarc = 'pass'
        FROM mail
        WHERE known.key = 'from:' || mail.address AND known.domain IS NULL AND trusted_domain IS NOT NULL
          AND (SELECT id FROM publications WHERE key = mail.key) IS NULL
        RETURNING id
    ), publication AS (
        INSERT INTO publications AS known
            (key, name, address, domain, unsubscribe_url, described_at, verified)
        SELECT key, CASE WHEN admitted THEN name END, CASE WHEN admitted THEN address END, trusted_domain,
               unsubscribe_url, CASE WHEN trusted_domain IS NOT NULL THEN received_at END,
               trusted_domain IS NOT NULL AND dmarc = 'pass'
        FROM mail WHERE key IS NOT NULL AND {_FOUND} IS NULL
        ON CONFLICT (key) DO UPDATE SET
            name = CASE WHEN {_DESCRIBES} OR known.address IS NULL
                        THEN coalesce(excluded.name, known.name) ELSE known.name END,
            address = CASE WHEN {_DESCRIBES} OR known.address IS NULL
                           THEN excluded.address ELSE known.address END,
            unsubscribe_url = CASE WHEN {_DESCRIBES}
                                   THEN coalesce(excluded.unsubscribe_url, known.unsubscribe_url)
                                   ELSE known.unsubscribe_url END,
            described_at = CASE WHEN {_DESCRIBES} THEN excluded.described_at ELSE known.described_at END,
            verified = CASE WHEN {_DESCRIBES} THEN excluded.verified ELSE known.verified END,
            domain = coalesce(known.domain, excluded.domain)
        RETURNING id
    )"""
PUBLICATION_ID = f"coalesce({_FOUND}, (SELECT id FROM publication))"


def publication_fields(
    mail: Mail, address: str | None, authentication: Authentication, judgement: Judgement
) -> dict[str, object]:
    """The columns of `mail` that only CREDITING reads."""
    trusted = judgement.verdict != "held" and not mail.forwarded and authentication.dmarc != "fail"
    domain = address.rpartition("@")[2] if trusted and address and authentication.from_address else None
    return {
        "key": f"list:{mail.list_id[:MAX_ADDRESS_LENGTH]}" if mail.list_id else address and f"from:{address}",
        "trusted_domain": domain,
        "unsubscribe_url": _unsubscribe_url(mail) if domain else None,
    }


def _unsubscribe_url(mail: Mail) -> str | None:
    schemes = ("https://", "http://", "mailto:")
    return next(
        (url for scheme in schemes for url in mail.list_unsubscribe if url.lower().startswith(scheme)), None
    )
