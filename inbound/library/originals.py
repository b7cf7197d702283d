"""Each message as it came, kept compressed under its fingerprint."""

from datetime import datetime

import zstandard

from inbound.db.pool import Connection


def compress(raw: bytes) -> bytes:
    return zstandard.compress(raw, level=1)


def decompress(compressed: bytes) -> bytes:
    return zstandard.decompress(compressed)


async def original_of(connection: Connection, newsletter_id: int) -> bytes | None:
    cursor = await connection.execute(
        "SELECT compressed FROM originals JOIN newsletters USING (fingerprint) WHERE id = %s",
        [newsletter_id],
        binary=True,
    )
    row = await cursor.fetchone()
    return decompress(row[0]) if row else None


async def original_of_intake(connection: Connection, intake_id: int, at_most: int = -1) -> bytes | None:
    cursor = await connection.execute(
        "SELECT compressed FROM originals JOIN inbound_intake USING (fingerprint) WHERE id = %s",
        [intake_id],
        binary=True,
    )
    row = await cursor.fetchone()
    return zstandard.ZstdDecompressor().stream_reader(row[0]).read(at_most) if row else None


async def list_originals(connection: Connection) -> list[tuple[bytes, datetime]]:
    """The fingerprint and date of each, oldest first: also of mail that is held, waiting or failed."""
    cursor = await connection.execute(
        """SELECT fingerprint, coalesce(newsletters.received_at, accepted_at, now()) AS date
           FROM originals LEFT JOIN newsletters USING (fingerprint)
           LEFT JOIN inbound_intake USING (fingerprint)
           ORDER BY date, newsletters.id"""
    )
    return await cursor.fetchall()


async def original_by_fingerprint(connection: Connection, fingerprint: bytes) -> bytes | None:
    cursor = await connection.execute(
        "SELECT compressed FROM originals WHERE fingerprint = %s", [fingerprint], binary=True
    )
    row = await cursor.fetchone()
    return decompress(row[0]) if row else None
