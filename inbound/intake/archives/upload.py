"""A file that the reader adds on the page. It is read as `inbound import` would read it."""

from starlette.requests import Request

from inbound.db.pool import Pool
from inbound.errors import Reason, Refusal
from inbound.intake import refusals
from inbound.intake.archives.formats import BLOCK_BYTES, File, Refused, read_file
from inbound.intake.archives.importer import Tally, import_found
from inbound.intake.archives.mbox import is_mbox
from inbound.intake.request_body import MailBody

_LARGE_MBOX = "Take an mbox of this size with `inbound import`."


async def import_upload(pool: Pool, request: Request, name: str, max_bytes: int) -> Tally:
    """The request's body is the file. Raises Refusal only where sending it again may help."""
    tally, body = Tally(), MailBody(request)
    try:
        content = await body.read(max_bytes)
    except Refusal as refusal:
        if refusal.reason is not Reason.TOO_LARGE:
            raise
        await body.discard()
        if is_mbox(body.start):
            return Tally(refused=[Refused(name, f"The file is larger than {max_bytes} bytes. {_LARGE_MBOX}")])
        await refusals.record(pool, "upload", refusal.reason, refusals.sender_of(body.start), body.size)
        return Tally(refused=[Refused(name, str(refusal))])
    blocks = (content[start : start + BLOCK_BYTES] for start in range(0, len(content), BLOCK_BYTES))
    file = File(name or "message.eml", mbox_folders=tuple(name.split(".")), folders=None)
    await import_found(pool, read_file(file, blocks, max_bytes), tally, max_bytes=max_bytes)
    return tally
