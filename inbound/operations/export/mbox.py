"""Every original in one mbox, oldest first."""

from collections.abc import Callable
from pathlib import Path

from inbound.db.pool import Connection
from inbound.errors import SetupError
from inbound.files import replacing
from inbound.intake.archives.mbox import as_exported
from inbound.library.originals import list_originals, original_by_fingerprint


async def export_mbox(connection: Connection, path: Path, progress: Callable[[int, int], None]) -> int:
    """One message is in memory at a time. Returns their number."""
    originals, written = await list_originals(connection), 0
    if not originals and path.is_file() and path.stat().st_size:
        raise SetupError(f"This library has no mail, so {path} was not replaced.")
    with replacing(path) as file:
        for fingerprint, received_at in originals:
            if raw := await original_by_fingerprint(connection, fingerprint):  # unless deleted meanwhile
                file.write(as_exported(raw, received_at))
                written += 1
            progress(written, len(originals))
    return written
