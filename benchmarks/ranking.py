"""A simulated reader with fixed tastes: how good is the top ten after 50 decisions?

The reader loves 3 of 20 topics and 4 of 60 authors, and decides wrongly one time in ten. They go through
the newest links, as someone with no ranking would, so what they see owes nothing to the scores.
"""

import asyncio
import random
from dataclasses import dataclass
from statistics import mean

from benchmarks.report import finish, report
from benchmarks.service import scratch_service
from inbound.db.pool import Pool, open_pool
from inbound.library.triage.decisions import set_status
from tests.support.library import Library, link

DAYS, LINKS_A_DAY, DECISIONS, MISTAKES, READERS = 30, 20, 50, 0.1, 20


@dataclass(frozen=True, slots=True)
class Outcome:
    """How many of the first ten waiting links the reader would like."""

    by_score: float
    by_date: float


async def simulate(pool: Pool, readers: int) -> Outcome:
    """The mean over readers with seeds from 0 up. Each starts by emptying the library."""
    outcomes = []
    for seed in range(readers):
        async with pool.connection() as connection:
            await connection.execute("TRUNCATE links, newsletter_links, link_authors, tastes")
        outcomes.append(await _one_reader(pool, seed))
    return Outcome(mean(one.by_score for one in outcomes), mean(one.by_date for one in outcomes))


async def _one_reader(pool: Pool, seed: int) -> Outcome:
    chance, library, loved = random.Random(seed), Library(pool), set()
    for day in range(DAYS):
        stories = []
        for number in range(LINKS_A_DAY):
            # An author mostly keeps to one topic. Most of a title's words tell nothing about it.
            author = chance.randrange(60)
            topic = author % 20 if chance.random() < 0.7 else chance.randrange(20)
            words = [f"topic{topic}x{n}" for n in chance.sample(range(8), 2)]
            words += [f"filler{n}" for n in chance.sample(range(300), 4)]
            stories.append(link(f"{day}-{number}", " ".join(["the", *words]), by=f"Writer {author}"))
            if topic < 3 or author >= 56:
                loved.add(f"{day}-{number}")
        await library.receive(*stories, sender=f"news@letter{day % 7}.example", days_ago=day)

    for name, story in list((await library.links(sort="date")).items())[:DECISIONS]:
        likes = (name in loved) != (chance.random() < MISTAKES)
        await library.call(set_status, [story.id], "liked" if likes else "discarded")
    await library.rescore()
    return Outcome(
        *[len(loved.intersection((await library.names(sort=sort))[:10])) for sort in ("score", "date")]
    )


async def main() -> None:
    with scratch_service() as service:
        async with open_pool(service.conninfo) as pool:
            outcome = await simulate(pool, READERS)
    report("liked in the top ten by date", outcome.by_date, "links")
    name = f"liked in the top ten by score, after {DECISIONS} decisions"
    report(name, outcome.by_score, "links", over=2 * outcome.by_date)


if __name__ == "__main__":
    asyncio.run(main())
    finish()
