"""Ingest behind 50,000 waiting jobs, against ingest with a short queue."""

import time

from benchmarks.support.mails import newsletter
from benchmarks.support.report import finish, report
from benchmarks.support.service import Service, post, scratch_service, wait_until
from inbound.jobs.kinds import BULK, PROCESS, RETRY

MAILS, BACKLOG = 1000, 50_000

# Rows with no original, which stand behind the mail that is timed.
_BACKLOG = f"""
    WITH job AS (
        INSERT INTO procrastinate_jobs (queue_name, task_name, priority, scheduled_at, args)
        SELECT '{PROCESS.queue}', '{PROCESS.task}', {{priority}}, {{due}},
               jsonb_build_object('intake_id', nextval('inbound_intake_id_seq'))
        FROM generate_series(1, {BACKLOG}) RETURNING id, (args->>'intake_id')::bigint AS intake_id)
    INSERT INTO inbound_intake (id, imported, fingerprint, process_job_id)
    SELECT intake_id, true, sha256(intake_id::text::bytea), id FROM job"""
IMPORTS = _BACKLOG.format(priority=BULK, due="NULL")
RETRIES = _BACKLOG.format(priority=RETRY, due="now() + interval '1 hour'")


def send(service: Service, numbers: range) -> None:
    with service.connect() as client:
        for number in numbers:
            post(client, newsletter(number))


def stored_per_second(backlog: str) -> float:
    with scratch_service(HTML_PARSER="lexbor") as service:
        service.start_listeners()
        # The worst case for the planner: its statistics say that the queue is empty.
        service.database.execute("ALTER SYSTEM SET autovacuum = off")
        service.database.execute("SELECT pg_reload_conf()")
        send(service, range(MAILS, MAILS + 20))
        service.database.execute(
            "UPDATE inbound_intake SET status = 'processed'; DELETE FROM procrastinate_jobs"
        )
        service.database.execute("ANALYZE")
        send(service, range(MAILS))
        service.database.execute(backlog)
        service.start_workers()
        began, before = time.perf_counter(), service.count("newsletters")
        wait_until(lambda: service.count("newsletters") == MAILS)
        return (MAILS - before) / (time.perf_counter() - began)


def main() -> None:
    short = stored_per_second("SELECT")
    for name, backlog in (("imports", IMPORTS), ("retries", RETRIES)):
        share = 100 * stored_per_second(backlog) / short
        report(f"ingest rate behind {BACKLOG:,} {name}, against none", share, "%", over=80)


if __name__ == "__main__":
    main()
    finish()
