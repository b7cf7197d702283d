"""The `inbound_intake` table on a mail's way through: add, load, mark processed."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

import psycopg
from psycopg.rows import class_row

from inbound.db.pool import Connection
from inbound.jobs.kinds import PROCESS, PROCESS_IMPORT
from inbound.library import originals
from inbound.mail.model import Envelope

MAX_ENVELOPE_CHARACTERS = 320

# For a row, or a row to be, that has `id` and `imported`.
ENQUEUE_PROCESS_JOB = f"""enqueue_job('{PROCESS.queue}', '{PROCESS.task}',
    CASE WHEN imported THEN {PROCESS_IMPORT.priority} ELSE {PROCESS.priority} END,
    jsonb_build_object('intake_id', id), NULL)"""

# Not `= 'accepted'`: planned while the queue was empty, that reads the whole backlog by its status index.
_UNFINISHED = "status NOT IN ('processed', 'failed')"

# One statement is one transaction, and one round trip.
_ADD = f"""
    WITH fresh AS (
        SELECT nextval('inbound_intake_id_seq') AS id, %(imported)s AS imported
        WHERE NOT is_known_mail(%(fingerprint)s)
    ), original AS (
        INSERT INTO originals SELECT %(fingerprint)s, %(compressed)s FROM fresh ON CONFLICT DO NOTHING
    )
    INSERT INTO inbound_intake
        (id, imported, fingerprint, envelope_sender, envelope_recipient, client_ip, helo, process_job_id)
    SELECT id, imported, %(fingerprint)s, %(sender)s, %(recipient)s, %(client_ip)s, %(helo)s,
           {ENQUEUE_PROCESS_JOB}
    FROM fresh RETURNING id"""


@dataclass(frozen=True, slots=True)
class Intake:
    id: int
    fingerprint: bytes
    raw: bytes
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


async def add(
    connection: Connection, fingerprint: bytes, raw: bytes, envelope: Envelope, imported: bool
) -> int | None:
    """Write the original, the intake row and its job, unless the message is known."""
    values = {
        "fingerprint": fingerprint,
        "compressed": originals.compress(raw),
        "imported": imported,
        "sender": _storable(envelope.sender),
        "recipient": _storable(envelope.recipient),
        "client_ip": _storable(envelope.client_ip),
        "helo": _storable(envelope.helo),
    }
    try:
        row = await (await connection.execute(_ADD, values)).fetchone()
    except psycopg.errors.UniqueViolation as error:
        if error.diag.constraint_name != "inbound_intake_once":
            raise
        return None  # a racing copy has committed first
    return row[0] if row else None


async def load_accepted(connection: Connection, intake_id: int) -> Intake | None:
    cursor = await connection.execute(
        f"""SELECT fingerprint, compressed, imported, failed_attempts, accepted_at,
                  envelope_sender, envelope_recipient, client_ip, helo
           FROM inbound_intake JOIN originals USING (fingerprint) WHERE id = %s AND {_UNFINISHED}""",
        [intake_id],
        binary=True,
    )
    if not (row := await cursor.fetchone()):
        return None
    fingerprint, compressed, imported, failed_attempts, accepted_at, *envelope = row
    raw = originals.decompress(compressed)
    return Intake(intake_id, fingerprint, raw, Envelope(*envelope), imported, failed_attempts, accepted_at)


def marking_processed(fingerprint: str) -> str:
    """SQL for the idempotency gate: of any number of attempts, one alone gets a row."""
    return f"""UPDATE inbound_intake SET status = 'processed', processed_at = now(), error = NULL
               WHERE fingerprint = {fingerprint} AND {_UNFINISHED} RETURNING id"""


async def state_of(connection: Connection, intake_id: int) -> IntakeState | None:
    cursor = connection.cursor(row_factory=class_row(IntakeState))
    await cursor.execute(
        """SELECT intake.id, status, newsletters.id AS newsletter_id, error, failed_attempts,
                  accepted_at, processed_at
           FROM inbound_intake intake LEFT JOIN newsletters USING (fingerprint) WHERE intake.id = %s""",
        [intake_id],
    )
    return await cursor.fetchone()


def _storable(text: str | None) -> str | None:
    return text and "".join(filter(str.isprintable, text[:MAX_ENVELOPE_CHARACTERS]))
