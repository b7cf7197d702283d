"""What authentication, screening and the gate add to a 100 kB mail, with DNS cached.

Run as `python -m benchmarks.trust`. Exits with 1 if a goal is missed.
"""

import asyncio
import statistics
import sys
import time

from benchmarks.support.mails import newsletter
from benchmarks.support.report import finish, report
from inbound.mail.body.read import read_document
from inbound.mail.model import Envelope
from inbound.mail.parse import parse_mail
from inbound.trust.auth.authenticate import authenticate
from inbound.trust.auth.resolver import Resolver
from inbound.trust.gate import judge
from inbound.trust.screening.builtin import screen
from inbound.trust.screening.evidence import gather_evidence
from tests.support.dns import DnsServer
from tests.support.signing import Signer

ROUNDS = 200
ENVELOPE = Envelope(sender="bounce@mail.weekly0.example", client_ip="192.0.2.10", helo="out.esp.example")


async def cpu_milliseconds(raw: bytes, resolver: Resolver, dkim: str) -> float:
    mail = parse_mail(raw)
    document = read_document(mail, "html5lib")
    costs = []
    for _ in range(ROUNDS):
        start = time.process_time()
        found = await authenticate(raw, ENVELOPE, resolver, None)
        screening = screen(gather_evidence(mail, document, with_text=False))
        judgement = judge(found, screening, gate="open", allowed=False, imported=False, last_attempt=False)
        costs.append(time.process_time() - start)
        if (found.spf, found.dkim, found.dmarc, judgement.verdict) != ("pass", dkim, "pass", "accepted"):
            sys.exit(f"The mail did not take the path being measured: {found}, {judgement}")
    return statistics.median(costs) * 1000


async def main() -> None:
    with DnsServer() as dns:
        dns.txt("_dmarc.weekly0.example", "v=DMARC1; p=reject")
        dns.txt("mail.weekly0.example", "v=spf1 include:esp.example -all")
        dns.txt("esp.example", "v=spf1 ip4:198.51.100.0/24 ip4:192.0.2.0/24 -all")
        resolver = Resolver([dns.address])
        unsigned = newsletter(0)
        signed = Signer("weekly0.example").publish(dns).sign(unsigned)
        for name, raw, dkim, goal in (
            ("unsigned", unsigned, "none", 1.5),
            ("one RSA signature", signed, "pass", 6),
            ("two RSA signatures", Signer("esp.example").publish(dns).sign(signed), "pass", 6),
        ):
            cost = await cpu_milliseconds(raw, resolver, dkim)
            report(f"trust stages, {len(raw) // 1000} kB, {name}: median CPU", cost, "ms", under=goal)


if __name__ == "__main__":
    asyncio.run(main())
    finish()
