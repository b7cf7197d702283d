"""A real inbox: how many of the first 20 stories does a reader want, after 20 likes and 20 discards?

    python -m benchmarks.ranking FOLDER [TASTES]

FOLDER holds .eml files. TASTES is a JSON object that gives each reader's name a list of the titles that they
want. Without it tastes are rule-made: a reader wants the stories whose title, summary or publication has
one of some words. Rules are easier to learn than a person's taste. Plain TF-IDF gets the same decisions,
which shows how hard each taste is.
"""

import json
import random
import re
import sys
from pathlib import Path
from statistics import mean

import numpy as np

from benchmarks.library import ask, wait_for_jobs
from benchmarks.support.large_library import MODEL
from benchmarks.support.report import finish, report
from benchmarks.support.service import Service, scratch_service
from inbound.ranking.words import numbered_words

DECISIONS, TOP, ROUNDS = 20, 20, 10
RULES = {
    "security": r"secur|sec ?list|vulnerab|attack|malware|privacy|encrypt|exploit|breach|threat",
    "AI": r"\bai\b|llm|gpt|openai|machine learning|neural|claude|gemini|anthropic|deep learning",
    "databases": r"database|sql|postgres|redis|mongo|\bquer(y|ies)|kafka|\bdb\b",
    "money": r"invest|stock|market|bank|fund|econom|bitcoin|crypto|financ|money",
    "the web": r"javascript|react|css|node|typescript|vue|browser|npm|\bjs\b",
    "Ruby and Elixir": r"ruby|rails|\bgems?\b|elixir|phoenix|erlang",
    "operations": r"\bsre\b|incident|outage|kubernetes|docker|microservice|reliab|\baws\b|cloud",
    "energy": r"solar|\boil\b|coal|\bgas\b|renewab|energy|electric|climate",
}


def listed(service: Service, query: str) -> list[dict]:
    wait_for_jobs(service)
    links, after = [], ""
    with service.connect() as client:
        while after is not None:
            page = json.loads(ask(client, f"/api/links?group=story&limit=1000&{query}&after={after}")[1])
            links, after = links + page["items"], page["next"]
    return links


def put(service: Service, path: str, body: object) -> None:
    with service.connect() as client:
        ask(client, path, body)


def rule_made(links: list[dict]) -> dict[str, set[int]]:
    def text(link: dict) -> str:
        names = [mail["publication"] for mail in link["newsletters"]]
        return " ".join(filter(None, (link["title"], link["summary"], *names))).lower()

    return {
        name: {link["id"] for link in links if re.search(rule, text(link))} for name, rule in RULES.items()
    }


def wanted_on_top(service: Service, wanted: set[int], sort: str = "best") -> int:
    return sum(link["id"] in wanted for link in listed(service, f"sort={sort}")[:TOP])


class TfIdf:
    """Ranks by words and publication: the likes' mean less the discards'."""

    def __init__(self, links: list[dict]) -> None:
        self._ids = np.array([link["id"] for link in links])
        rows = [
            [
                *numbered_words(link["title"], link["summary"]),
                *(one["publication"] for one in link["newsletters"]),
            ]
            for link in links
        ]
        columns = {term: column for column, term in enumerate({term for row in rows for term in row})}
        weights = np.zeros((len(rows), len(columns)), np.float32)
        for row, terms in zip(weights, rows, strict=True):
            row[[columns[term] for term in terms]] = 1
        weights *= np.log(len(rows) / weights.sum(axis=0))
        self._weights = weights / np.linalg.norm(weights, axis=1, keepdims=True).clip(min=1e-9)

    def wanted_on_top(self, wanted: set[int], liked: list[int], discarded: list[int]) -> int:
        likes, discards = (np.isin(self._ids, ids) for ids in (liked, discarded))
        scores = self._weights @ (self._weights[likes].mean(axis=0) - self._weights[discards].mean(axis=0))
        scores[likes | discards] = -np.inf
        return len(wanted.intersection(self._ids[np.argsort(-scores)[:TOP]].tolist()))


def draw(wanted: set[int], others: set[int], seed: int) -> list[list[int]]:
    """What is liked, and what is discarded."""
    chance = random.Random(seed)
    return [chance.sample(sorted(ids), DECISIONS) for ids in (wanted, others)]


def after_deciding(service: Service, wanted: set[int], liked: list[int], discarded: list[int]) -> int:
    put(service, "/api/links/status", {"ids": liked, "status": "liked"})
    put(service, "/api/links/status", {"ids": discarded, "status": "discarded"})
    found = wanted_on_top(service, wanted)
    put(service, "/api/links/status", {"ids": liked + discarded, "status": "awaiting"})
    return found


def main(folder: str, tastes_file: str | None = None) -> None:
    with scratch_service(MEANING_MODEL=MODEL) as service:
        service.run("import", str(Path(folder).absolute()))
        service.start_listeners()
        service.start_workers()
        links = listed(service, "")
        ids, tastes = {link["id"] for link in links}, rule_made(links)
        if tastes_file:
            titles = json.loads(Path(tastes_file).read_text())
            tastes = {
                name: {link["id"] for link in links if link["title"] in titles[name]} for name in titles
            }
        report("stories", len(links), "")
        report(
            "publications in the first 20",
            len({str(one["newsletters"][0]["publication"]) for one in links[:TOP]}),
            "",
        )

        baseline = TfIdf(links)
        by_date, by_interest, by_baseline, by_taste = [], [], [], []
        for name, wanted in tastes.items():
            if len(wanted) < DECISIONS + TOP:
                continue
            by_date.append(wanted_on_top(service, wanted, "date"))
            put(service, "/api/interests", {"more": [name]})
            by_interest.append(wanted_on_top(service, wanted))
            put(service, "/api/interests", {"more": []})
            draws = [draw(wanted, ids - wanted, seed) for seed in range(ROUNDS)]
            by_taste.append(mean(after_deciding(service, wanted, *decided) for decided in draws))
            by_baseline.append(mean(baseline.wanted_on_top(wanted, *decided) for decided in draws))
            report(f"{name}: of {len(wanted)} wanted, in the first 20", by_taste[-1], "stories")
            report("  by TF-IDF", by_baseline[-1], "stories")
    if not by_taste:
        raise SystemExit(f"No reader wants {DECISIONS + TOP} of these stories. Give a larger inbox.")
    report("wanted in the first 20 by date", mean(by_date), "stories")
    report("wanted in the first 20, with the taste's name as an interest", mean(by_interest), "stories")
    report("wanted in the first 20 by TF-IDF, after 40 decisions", mean(by_baseline), "stories")
    report("wanted in the first 20 after 40 decisions", mean(by_taste), "stories", over=16)


if __name__ == "__main__":
    if not 2 <= len(sys.argv) <= 3:
        raise SystemExit(__doc__)
    main(*sys.argv[1:])
    finish()
