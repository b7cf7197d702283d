"""Latency, memory and disk for mail POSTed by one client."""

import time

import psutil

from benchmarks.support.mails import newsletter
from benchmarks.support.report import finish, report
from benchmarks.support.service import percentile, post, scratch_service, wait_until

WARM_UP, MAILS = 20, 500


def main() -> None:
    mails = [newsletter(number) for number in range(WARM_UP + MAILS)]
    with scratch_service() as service, service.connect() as client:
        web, (worker,) = service.start_listeners(), service.start_workers(1)
        accepted, stored = [], []
        for number, raw in enumerate(mails, start=1):
            began = time.perf_counter()
            post(client, raw)
            accepted.append((time.perf_counter() - began) * 1000)
            done = f"inbound_intake WHERE id = {number} AND status = 'processed'"
            wait_until(lambda done=done: service.count(done), step=0.001)
            stored.append((time.perf_counter() - began) * 1000)

        report("accept, 100 kB, p50", percentile(accepted[WARM_UP:], 50), "ms")
        report("accept, 100 kB, p99", percentile(accepted[WARM_UP:], 99), "ms", under=10)
        report("POST to stored, html5lib, p50", percentile(stored[WARM_UP:], 50), "ms", under=40)
        (parser,) = psutil.Process(worker.pid).children()
        for name, process in (("web", web), ("worker", worker), ("parser", parser)):
            report(
                f"memory, {name} process",
                psutil.Process(process.pid).memory_info().rss / 1e6,
                "MB",
                under=150,
            )


if __name__ == "__main__":
    main()
    finish()
