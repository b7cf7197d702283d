"""20,000 mails through one web process and two workers: memory stays flat, and the disk cost of each."""

import psutil

from benchmarks.support.mails import newsletter
from benchmarks.support.report import finish, report
from benchmarks.support.service import post, scratch_service, wait_until

EARLY, ALL = 2_000, 20_000
TABLE_BYTES = """SELECT sum(pg_total_relation_size(relid))::bigint FROM pg_stat_user_tables
                 WHERE relname = ANY(%s)"""
LIBRARY = ["newsletters", "links", "authors", "newsletter_links", "link_authors", "publications"]


def main() -> None:
    with scratch_service(HTML_PARSER="lexbor") as service:
        web = psutil.Process(service.start_listeners().pid)
        worker = psutil.Process(service.start_workers()[0].pid)
        processes = {"web": web, "worker": worker, "parser": worker.children()[0]}

        def memory_after(numbers: range) -> dict[str, int]:
            with service.connect() as client:
                for number in numbers:
                    post(client, newsletter(number))
            wait_until(lambda: service.count("newsletters") == numbers.stop, step=0.5)
            return {name: process.memory_info().rss for name, process in processes.items()}

        early, late = memory_after(range(EARLY)), memory_after(range(EARLY, ALL))
        for name in processes:
            report(
                f"growth from mail {EARLY} to {ALL}, {name} process",
                (late[name] - early[name]) / 1e6,
                "MB",
                under=5,
            )
        for name, tables in (
            ("original", ["originals"]),
            ("library rows, 33 links", LIBRARY),
            ("event", ["events"]),
        ):
            report(f"disk per newsletter, {name}", service.value(TABLE_BYTES, tables) / ALL / 1000, "kB")


if __name__ == "__main__":
    main()
    finish()
