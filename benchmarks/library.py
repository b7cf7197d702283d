"""Lists, searches, decisions and ingest through HTTP, on 50,000 newsletters and 500,000 links."""

import asyncio
import http.client
import itertools
import json
import time
from collections.abc import Iterable
from datetime import UTC, datetime

from benchmarks.large_library import COMMONEST_WORD, fill, word
from benchmarks.mails import newsletter
from benchmarks.report import finish, report
from benchmarks.service import API_TOKEN, Service, percentile, post, scratch_service, wait_until
from inbound.db.pool import open_pool
from inbound.library.triage.rescoring import rescore

GOAL_MS, SAMPLES, MAILS = 50, 60, 600
SORTS = ("score", "date")
PAGES = ("/", f"/?q={word(COMMONEST_WORD)}", "/mail", "/publications", "/pipeline", "/feeds")


def ask(client: http.client.HTTPConnection, path: str, body: object = None) -> tuple[float, bytes]:
    began = time.perf_counter()
    headers = {"Authorization": f"Bearer {API_TOKEN}"}
    client.request("PUT" if body else "GET", path, body and json.dumps(body), headers)
    response = client.getresponse()
    answer = response.read()
    if response.status != 200:
        raise SystemExit(f"{path} answered {response.status}: {answer[:200]!r}")
    return (time.perf_counter() - began) * 1000, answer


def list_groups(client: http.client.HTTPConnection) -> dict[str, list[str]]:
    def links(*choices: Iterable[object], form: str) -> list[str]:
        chosen = itertools.product(*choices)
        return [f"/api/links?{form.format(*one)}&sort={sort}" for one in chosen for sort in SORTS]

    def words(low: int, high: int) -> list[str]:
        return [word(round(low * (high / low) ** (step / 14))) for step in range(15)]

    statuses = ("awaiting", "liked", "discarded", "discarded_after_review", "all")
    deep = ["/api/links?"]
    while len(deep) < SAMPLES:
        deep.append("/api/links?after=" + json.loads(ask(client, deep[-1] + "&limit=200")[1])["next"])
    common, middling, rare = words(COMMONEST_WORD, 100), words(100, 3000), words(3000, 200_000)
    feeds = json.loads(ask(client, "/api/feeds")[1])["items"]
    return {
        "links, every status and kind": links(
            statuses, ("article", "mention", "sponsor", "all"), form="status={}&kind={}"
        ),
        "links, by time of decision": [f"/api/links?status={status}&sort=decided" for status in statuses],
        "links, deep pages": deep,
        "links of a publication": links((1, 2, 5, 10, 30, 60, 100, 200, 300), form="publication={}"),
        "links of an author": links((1, 2, 5, 20, 100, 1000, 30_000), form="author={}"),
        "links of a newsletter": links((1, 25_000, 50_000), form="newsletter={}&kind=all"),
        "search, common word": links(common, form="q={}"),
        "search, middling word": links(middling, form="q={}"),
        "search, rare word": links([*rare, "absent"], form="q={}"),
        "search, first four letters": links([one[:4] for one in common + rare], form="q={}"),
        "search, two words": links(common[:3], common[5:7] + rare[:2], form="q={}+{}"),
        "search, by status": links(common[:2] + middling[5:7], statuses[1:], form="q={}&status={}&kind=all"),
        "search, in a publication": links(common[:2] + rare[:2], (1, 20, 300), form="q={}&publication={}"),
        "mail": [
            f"/api/newsletters?{one}" for one in ("", "verdict=held", "verdict=flagged", "publication=1")
        ],
        "mail, search": [f"/api/newsletters?q={one}" for one in common + middling + rare],
        "publications, authors and feeds": ["/api/publications", "/api/authors", "/api/feeds"],
        "Atom feeds": ["/" + feed["url"].split("/", 3)[3] for feed in feeds[:5]],
        **{f"page {path}": [path] for path in PAGES},
    }


def time_reading(service: Service) -> None:
    with service.connect() as client:
        for name, paths in list_groups(client).items():
            times = [ask(client, path)[0] for path in paths * -(-SAMPLES // len(paths))]
            report(f"{name}, p95", percentile(times, 95), "ms", under=GOAL_MS)


async def time_deciding(service: Service) -> None:
    decisions, rescorings, rewritten = [], [], []
    async with open_pool(service.conninfo) as pool:
        await rescore(pool, datetime.now(UTC))
        for number in range(SAMPLES):
            with service.connect() as client:
                path = f"/api/links/{499_999 - 101 * number}/status"
                decisions.append(ask(client, path, {"status": ("liked", "discarded")[number % 2]})[0])
            before, began = service.value("SELECT txid_current()"), time.perf_counter()
            await rescore(pool, datetime.now(UTC))
            rescorings.append(time.perf_counter() - began)
            rewritten.append(service.count(f"links WHERE xmin::text::bigint > {before}"))
    report("decision, p95", percentile(decisions, 95), "ms", under=GOAL_MS)
    report("scores follow a decision, p95", percentile(rescorings, 95), "s", under=5)
    report("links rewritten by a decision, p95", percentile(rewritten, 95), "links", under=25_000)


def ingest_rate(service: Service) -> float:
    mails, before = [newsletter(number) for number in range(MAILS)], service.count("newsletters")
    with service.connect() as client:
        for raw in mails:
            post(client, raw)
    service.start_workers()
    began, stored = time.perf_counter(), service.count("newsletters") - before
    wait_until(lambda: not service.count("inbound_intake WHERE status = 'accepted'"))
    return (MAILS - stored) / (time.perf_counter() - began)


def main() -> None:
    with scratch_service(HTML_PARSER="lexbor") as service:
        service.start_listeners()
        empty_rate = ingest_rate(service)
    with scratch_service(HTML_PARSER="lexbor") as service:
        fill(service.conninfo)
        service.start_listeners()
        time_reading(service)
        asyncio.run(time_deciding(service))
        report(
            "ingest rate, large library against empty", 100 * ingest_rate(service) / empty_rate, "%", over=80
        )


if __name__ == "__main__":
    main()
    finish()
