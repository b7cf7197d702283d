"""Grouping, on model-written and model-labelled pairs: an article, and later a title behind a tracker."""

import csv
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.support.report import finish, report
from inbound.ranking.grouping.headlines import Headline
from inbound.ranking.grouping.joins import find_joins
from inbound.ranking.meaning import DEFAULT_MODEL, SentenceModel


def links_of(number, pair, now):
    path, later = pair["path"], now + timedelta(days=int(pair["days"]))
    direct = (pair["title"], pair["summary"], f"https://{path}", path.partition("/")[0])
    tracked = (pair["other title"], pair["other summary"], "", None)
    return [
        Headline(link_id, link_id, *told, frozenset([link_id]), seen)
        for link_id, told, seen in ((2 * number, direct, now), (2 * number + 1, tracked, later))
    ]


def main():
    with Path(__file__).with_name("retitled.tsv").open(encoding="utf-8") as file:
        pairs, now = list(csv.DictReader(file, delimiter="\t")), datetime.now(UTC)
    links = [link for number, pair in enumerate(pairs) for link in links_of(number, pair, now)]
    joins = find_joins(links, [], SentenceModel(DEFAULT_MODEL).embed)
    stories = [joins.get(link.id, link.id) for link in links]
    same, different = (
        [stories[2 * n] == stories[2 * n + 1] for n, pair in enumerate(pairs) if pair["same"] == label]
        for label in "10"
    )
    report(f"retitled articles joined, of {len(same)}", sum(same), "", over=0.7 * len(same))
    report(f"look-alikes joined, of {len(different)}", sum(different), "", under=0.1 * len(different))


if __name__ == "__main__":
    main()
    finish()
