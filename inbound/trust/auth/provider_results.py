"""The Authentication-Results (RFC 8601) of a provider that rewrites mail, so that only it could check."""

import re
from itertools import dropwhile, takewhile
from typing import cast, get_args

from inbound.mail.headers import MAX_FIELD_BYTES, Header
from inbound.trust.auth.domains import ascii_domain
from inbound.trust.model import Authentication, Policy, Result

_FIELD = b"authentication-results"
# How each signs its field. Outlook long wrote no name at all.
_NAMES = {"outlook": r"|mx\.microsoft\.com", "proton": r"[\w-]+\.protonmail\.ch"}
_ONE_FIELD_FOR_EACH_METHOD = ("proton",)
# Addresses of the sender's choosing are quoted in these, and could pose as results.
_QUOTED_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*+"|\((?:[^()\\]|\\.|\([^()]*+\))*+\)')
_RESULT = re.compile(r"\s*(spf|dkim|dmarc)\s*=\s*(\w+)")
_HEADER_FROM = re.compile(r"\bheader\.from\s*=\s*(\S+)")
_POLICY = re.compile(r"\b(?:p|action|policy\.dmarc|published-domain-policy)=(?:o\.?)?(reject|quarantine)")


def provider_results(header: Header, from_address: str, provider: str) -> Authentication | None:
    """None unless the topmost field is this provider's, and gives one DMARC result for this sender."""
    values = _topmost_values(header, provider.lower())
    clauses = [clause for value in values for clause in _QUOTED_OR_COMMENT.sub(" ", value).split(";")]
    results = [(found[1], found[2], clause) for clause in clauses if (found := _RESULT.match(clause))]
    dmarc = [(word, clause) for method, word, clause in results if method == "dmarc"]
    if len(dmarc) != 1:
        return None
    word, clause = dmarc[0]
    judged = _HEADER_FROM.search(clause)
    if judged and _domain_of(judged[1]) != _domain_of(from_address):
        return None
    policy = _POLICY.search(" ".join(values))
    return Authentication(
        spf=_best([word for method, word, _ in results if method == "spf"]),
        dkim=_best([word for method, word, _ in results if method == "dkim"]),
        # Outlook's "bestguesspass", and "permerror", both mean that the domain has no usable record.
        dmarc=cast(Result, word if word in ("pass", "fail", "temperror") else "none"),
        from_address=from_address,
        policy=cast(Policy, policy[1] if policy else "none"),
    )


def _topmost_values(header: Header, provider: str) -> list[str]:
    from_the_first = dropwhile(lambda field: field[0].rstrip().lower() != _FIELD, header.fields)
    together = takewhile(lambda field: field[0].rstrip().lower() == _FIELD, from_the_first)
    values = (" ".join(value[:MAX_FIELD_BYTES].decode("latin-1").lower().split()) for _, value in together)
    its_name = re.compile(_NAMES.get(provider, re.escape(provider)))
    its_own = list(takewhile(lambda value: its_name.fullmatch(_written_by(value)), values))
    return its_own if provider in _ONE_FIELD_FOR_EACH_METHOD else its_own[:1]


def _written_by(value: str) -> str:
    first = _QUOTED_OR_COMMENT.sub(" ", value).partition(";")[0]
    return "" if "=" in first else next(iter(first.split()), "")


def _domain_of(address: str) -> str | None:
    return ascii_domain(address.rpartition("@")[2])


def _best(words: list[str]) -> Result:
    known = [word for word in words if word in get_args(Result)]
    return cast(Result, "pass" if "pass" in known else next(iter(known), "unchecked"))
