"""Lists, searches, decisions and ingest through HTTP, on 50,000 newsletters and 500,000 links."""

import asyncio
import contextlib
import http.client
import itertools
import json
import threading
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from statistics import median

import psutil

from benchmarks.support.large_library import COMMONEST_WORD, MODEL, add_features, fill, word
from benchmarks.support.mails import newsletter
from benchmarks.support.report import finish, report
from benchmarks.support.service import API_TOKEN, Service, percentile, post, scratch_service, wait_until

GOAL_MS, DEEP_PAGES, DECISIONS, MAILS = 50, 20, 10, 100
SAMPLES = 100  # the p95 of twenty would be nearly their slowest
SORTS = ("best", "date")
PAGES = ("/", f"/?q={word(COMMONEST_WORD)}", "/mail", "/publications", "/pipeline", "/feeds")


def ask(
    client: http.client.HTTPConnection, path: str, body: object = None, method: str = ""
) -> tuple[float, bytes]:
    began = time.perf_counter()
    headers = {"Authorization": f"Bearer {API_TOKEN}"}
    client.request(method or ("PUT" if body else "GET"), path, body and json.dumps(body), headers)
    response = client.getresponse()
    answer = response.read()
    if response.status != 200:
        raise SystemExit(f"{path} answered {response.status}: {answer[:200]!r}")
    return (time.perf_counter() - began) * 1000, answer


def list_groups(client: http.client.HTTPConnection) -> dict[str, list[str]]:
    def links(*choices: Iterable[object], form: str) -> list[str]:
        chosen = itertools.product(*choices)
        return [f"/api/links?{form.format(*one)}&sort={sort}&group=story" for one in chosen for sort in SORTS]

    def words(low: int, high: int) -> list[str]:
        return [word(round(low * (high / low) ** (step / 14))) for step in range(15)]

    statuses = ("awaiting", "liked", "discarded", "archived", "all")
    deep = ["/api/links?"]
    while len(deep) < DEEP_PAGES:
        deep.append("/api/links?after=" + json.loads(ask(client, deep[-1] + "&limit=200")[1])["next"])
    common, middling, rare = words(COMMONEST_WORD, 100), words(100, 3000), words(3000, 200_000)
    feeds = json.loads(ask(client, "/api/feeds")[1])["items"]
    return {
        "links, every status and kind": links(
            statuses, ("article", "mention", "sponsor", "all"), form="status={}&kind={}"
        ),
        "links, by time of decision": [f"/api/links?status={status}&sort=decided" for status in statuses],
        "links, by date and score": links(("since=2020-01-01", "until=2020-01-01", "min_score=7"), form="{}"),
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


def wait_for_jobs(service: Service) -> None:
    due = "status = 'doing' OR status = 'todo' AND coalesce(scheduled_at, now()) <= now() + '3 s'"
    wait_until(lambda: not service.count(f"procrastinate_jobs WHERE {due}"))


def until_rescored(service: Service) -> float:
    began = time.perf_counter()
    wait_until(lambda: not service.count("procrastinate_jobs WHERE task_name = 'rescore'"))
    return time.perf_counter() - began


def time_deciding(service: Service) -> None:
    link_ids, decisions = itertools.count(499_999, -101), []

    def decide() -> None:
        with service.connect() as client:
            status = ("liked", "discarded")[len(decisions) % 2]
            decisions.append(ask(client, f"/api/links/{next(link_ids)}/status", {"status": status})[0])

    wait_for_jobs(service)  # those of its start
    alone, behind = [], []
    for _ in range(DECISIONS):
        decide()
        alone.append(until_rescored(service))
        # The worst moment for a decision: the list has just begun to be ranked without it.
        decide()
        wait_until(
            lambda: service.count("procrastinate_jobs WHERE task_name = 'rescore' AND status = 'doing'")
        )
        decide()
        behind.append(until_rescored(service))
    report("decision, median", median(decisions), "ms", under=GOAL_MS)
    for name, times in (("a decision", alone), ("one right behind another", behind)):
        report(f"the order follows {name}, median", median(times), "s", under=2)
        report(f"the order follows {name}, slowest", max(times), "s", under=2)


def time_bulk_changes(service: Service) -> None:
    def change(name: str, path: str, body: object, method: str) -> dict:
        waits = []
        with service.connect() as client, ThreadPoolExecutor() as thread:
            asked = thread.submit(ask, client, path, body, method)
            while not wait([asked], timeout=0.02).done:
                began = time.perf_counter()
                service.value("SELECT pg_advisory_xact_lock(hashtext('inbound.library'))")
                waits.append(time.perf_counter() - began)
        took, answer = asked.result()
        report(name, took / 1000, "s")
        report("  the longest that new mail would wait", max(waits, default=0), "s")
        report("  and the order follows", until_rescored(service), "s", under=2)
        return json.loads(answer)

    thousand = {"ids": list(range(490_000, 491_000)), "status": "discarded"}
    change("discarding 1,000 links", "/api/links/status", thousand, "PUT")
    cleared = change("archiving all that wait", "/api/links/archive?kind=all", None, "POST")
    change("undoing that", f"/api/changes/{cleared['undo']}/undo", None, "POST")


@contextlib.contextmanager
def reporting_memory(service: Service) -> Iterator[None]:
    """The peak of its own processes and of PostgreSQL's, with shared pages counted once."""
    postgres = psutil.Process(service.value("SELECT pg_backend_pid()")).parent()
    samples, done = [], threading.Event()

    def watch() -> None:
        while not done.wait(0.5):
            with contextlib.suppress(psutil.Error):
                database = {postgres, *postgres.children()}
                own = set(psutil.Process().children(recursive=True)) - database
                samples.append(
                    [sum(one.memory_full_info().pss for one in part) / 2**20 for part in (own, database)]
                )

    threading.Thread(target=watch, daemon=True).start()
    yield
    done.set()
    report("memory without PostgreSQL, peak", max(own for own, _ in samples), "MB")
    report("memory of the whole service, median", median(map(sum, samples)), "MB", under=600)
    report("memory of the whole service, peak", max(map(sum, samples)), "MB", under=600)


def time_ingest(service: Service) -> None:
    links = service.count("link_features WHERE vector IS NOT NULL")
    mails, began = [newsletter(number) for number in range(MAILS)], time.perf_counter()
    with service.connect() as client:
        for raw in mails:
            post(client, raw)
    wait_until(lambda: not service.count("inbound_intake WHERE status = 'accepted'"))
    report("ingest from one client", MAILS / (time.perf_counter() - began), "mails/s")
    wait_for_jobs(service)
    links = service.count("link_features WHERE vector IS NOT NULL") - links
    report("the same, with vectors, stories and scores", links / (time.perf_counter() - began), "links/s")


def main() -> None:
    with scratch_service(HTML_PARSER="lexbor", MEANING_MODEL=MODEL) as service:
        fill(service.conninfo)
        asyncio.run(add_features(service.conninfo))
        service.start_everything()
        with reporting_memory(service):
            time_deciding(service)
            time_reading(service)
            time_ingest(service)
            time_bulk_changes(service)


if __name__ == "__main__":
    main()
    finish()
