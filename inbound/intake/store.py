"""The `inbound_intake` table on a mail's way through: add, load, mark processed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

import psycopg
from psycopg.rows import class_row

from inbound.db.pool import Connection
from inbound.db.rows import columns
from inbound.jobs.kinds import PROCESS, PROCESS_IMPORT, JobKind
from inbound.jobs.queue import defer, new_job
from inbound.library.originals import compress
from inbound.mail.model import LARGE_MAIL_BYTES, Envelope

MAX_ENVELOPE_CHARACTERS = 320

# Not `= 'accepted'`: planned while the queue was empty, that reads the whole backlog by its status index.
_UNFINISHED = "status NOT IN ('processed', 'failed')"

# One statement is one transaction and one round trip. Deferring through Procrastinate's API takes five.
_ADD = f"""
    WITH new AS (
        SELECT nextval('inbound_intake_id_seq') AS id, *
        FROM unnest(%b::bytea[], %b::bytea[], %b::boolean[], %b::integer[],
                    %b::text[], %b::text[], %b::text[], %b::text[], %b::timestamptz[])
            AS message (fingerprint, compressed, imported, priority,
                        sender, recipient, client_ip, helo, received_at)
        WHERE NOT is_known_mail(fingerprint)
    ), original AS (
        INSERT INTO originals SELECT fingerprint, compressed FROM new ON CONFLICT DO NOTHING
    )
    INSERT INTO inbound_intake (id, fingerprint, imported, envelope_sender, envelope_recipient,
                                client_ip, helo, received_at, process_job_id)
    SELECT id, fingerprint, imported, sender, recipient, client_ip, helo, received_at,
           enqueue_job('{PROCESS.queue}', '{PROCESS.task}', priority,
                       jsonb_build_object('intake_id', id), NULL)
    FROM new RETURNING fingerprint, id"""


@dataclass(frozen=True, slots=True)
class NewIntake:
    fingerprint: bytes
    raw: bytes
    envelope: Envelope
    imported: bool

    @property
    def is_large(self) -> bool:
        return len(self.raw) > LARGE_MAIL_BYTES


@dataclass(frozen=True, slots=True)
class Intake:
    id: int
    fingerprint: bytes
    compressed: bytes
    envelope: Envelope
    imported: bool
    failed_attempts: int
    accepted_at: datetime


@dataclass(frozen=True, slots=True)
class IntakeState:
    id: int
    status: Literal["accepted", "processed", "failed"]
    newsletter_id: int | None
    error: str | None
    failed_attempts: int
    accepted_at: datetime
    processed_at: datetime | None


async def add(connection: Connection, intakes: Sequence[NewIntake]) -> list[int | None]:
    """Write each one's original, row and job. A known message, or a second copy, gets None for its id."""
    first_copies: dict[bytes, NewIntake] = {}
    for new in intakes:
        first_copies.setdefault(new.fingerprint, new)
    try:
        cursor = await connection.execute(_ADD, columns(map(_as_row, first_copies.values())))
    except psycopg.errors.UniqueViolation as error:
        if error.diag.constraint_name != "inbound_intake_once" or len(first_copies) > 1:
            raise
        return [None] * len(intakes)  # a racing copy has committed first
    added: dict[bytes, int] = dict(await cursor.fetchall())
    return [added.pop(new.fingerprint, None) for new in intakes]


def job_kind(imported: bool, *, batched: bool = False) -> JobKind:
    kind = PROCESS_IMPORT if imported else PROCESS
    return kind if batched else kind.unbatched()


async def give_jobs(connection: Connection, kinds: Mapping[int, JobKind]) -> None:
    """Enqueue a job for each of these intake ids, and note it on the row."""
    if kinds:
        job_ids = await defer(connection, [new_job(kind, intake_id=id) for id, kind in kinds.items()])
        await connection.execute(
            """UPDATE inbound_intake SET process_job_id = job_id
               FROM unnest(%s::bigint[], %s::bigint[]) AS given (intake_id, job_id) WHERE id = intake_id""",
            [list(kinds), job_ids],
            prepare=False,
        )


async def load_accepted(connection: Connection, intake_ids: Sequence[int]) -> list[Intake]:
    cursor = await connection.execute(
        f"""SELECT id, fingerprint, (SELECT compressed FROM originals WHERE fingerprint = intake.fingerprint),
                  imported, failed_attempts, accepted_at,
                  envelope_sender, envelope_recipient, client_ip, helo, coalesce(received_at, accepted_at)
           FROM inbound_intake intake WHERE id = ANY(%s::bigint[]) AND {_UNFINISHED} ORDER BY id""",
        [list(intake_ids)],
        binary=True,
    )
    return [
        Intake(id, fingerprint, compressed, Envelope(*envelope), imported, failures, at)
        for id, fingerprint, compressed, imported, failures, at, *envelope in await cursor.fetchall()
    ]


async def mark_processed(connection: Connection, intake_ids: Sequence[int]) -> set[int]:
    """The guard against storing twice: of any number of attempts, one alone gets an id back."""
    cursor = await connection.execute(
        f"""UPDATE inbound_intake SET status = 'processed', processed_at = now(), error = NULL
           WHERE id = ANY(%s::bigint[]) AND {_UNFINISHED} RETURNING id""",
        [list(intake_ids)],
    )
    return {intake_id for (intake_id,) in await cursor.fetchall()}


async def state_of(connection: Connection, intake_id: int) -> IntakeState | None:
    cursor = connection.cursor(row_factory=class_row(IntakeState))
    await cursor.execute(
        """SELECT intake.id, status, newsletters.id AS newsletter_id, error, failed_attempts,
                  accepted_at, processed_at
           FROM inbound_intake intake LEFT JOIN newsletters USING (fingerprint) WHERE intake.id = %s""",
        [intake_id],
    )
    return await cursor.fetchone()


def _as_row(new: NewIntake) -> tuple[object, ...]:
    envelope, priority = new.envelope, job_kind(new.imported, batched=not new.is_large).priority
    texts = map(_storable, (envelope.sender, envelope.recipient, envelope.client_ip, envelope.helo))
    return (new.fingerprint, compress(new.raw), new.imported, priority, *texts, envelope.received_at)


def _storable(text: str | None) -> str | None:
    return text and "".join(filter(str.isprintable, text[:MAX_ENVELOPE_CHARACTERS]))
