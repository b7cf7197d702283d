"""Grouping, on made-up and model-labelled pairs: an article, and a title behind a tracker days later."""

import csv
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.support.report import finish, report
from inbound.ranking.grouping.headlines import Headline
from inbound.ranking.grouping.joins import find_joins
from inbound.ranking.meaning import DEFAULT_MODEL, SentenceModel


def main():
    embed, now = SentenceModel(DEFAULT_MODEL).embed, datetime.now(UTC)
    joined = {"0": [], "1": []}
    with Path(__file__).with_name("retitled.tsv").open(encoding="utf-8") as file:
        for pair in csv.DictReader(file, delimiter="\t"):
            url, site = f"https://{pair['path']}", pair["path"].partition("/")[0]
            later = now + timedelta(days=int(pair["days"]))
            direct = Headline(1, 1, pair["title"], None, url, site, frozenset([1]), now)
            tracked = Headline(2, 2, pair["other title"], None, "", None, frozenset([2]), later)
            joined[pair["same"]].append(bool(find_joins([tracked], [direct], embed)))
    same, different = joined["1"], joined["0"]
    report(f"retitled articles joined, of {len(same)}", sum(same), "", over=0.7 * len(same))
    report(f"look-alikes joined, of {len(different)}", sum(different), "", under=0.1 * len(different))


if __name__ == "__main__":
    main()
    finish()
