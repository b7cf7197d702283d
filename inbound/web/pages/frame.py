"""What surrounds every view: the marks of trouble, and the notice of what a form has just done."""

from collections.abc import Sequence
from datetime import UTC, datetime

from starlette.requests import Request
from starlette.responses import HTMLResponse

from inbound.library.read.publications import quiet_publications
from inbound.operations.status.gauges import read_gauges
from inbound.operations.status.troubles import Trouble, troubles_with_mail
from inbound.web.rendering import render

# The rest are shown under Pipeline alone: they keep no mail from the reader.
_READERS_TROUBLES = ("stopped", "failed", "refused", "mailbox", "held", "quiet")

# An address carries only the key, so that no link can put words of its own on the page.
_NOTICES = {
    "release": "Released.",
    "release-muted": "Released. It is muted, so its stories stay off the list.",
    "release-allow": "Released, and its sender is allowed.",
    "dismiss": "Done. The mail stays in the list.",
    "delete": "Deleted.",
    "allow": "Allowed.",
    "mute": "Muted. The mail is kept, and its stories are off the list.",
    "unmute": "Unmuted.",
    "forget": "Rule removed.",
    "rename": "Renamed.",
    "merge": "Merged.",
    "images-on": "This publication's images will load from now on.",
    "images-off": "This publication's images are off until you ask for them.",
    "dismiss-letter": "Dismissed. The mail is kept.",
    "dismiss-refusals": "Dismissed.",
    "retry": "Queued again.",
    "revoke": "Revoked. The feed has a new address.",
    "interests": "Saved.",
    "interests-later": "Saved. The list is still being sorted: reload it in a while.",
    "archive": "Archived.",
    "undo": "Undone.",
    "nothing": "Nothing changed: that had been dealt with already.",
}


async def show(request: Request, template: str, /, **context: object) -> HTMLResponse:
    return render(request, template, **await frame_of(request), **context)


async def frame_of(request: Request) -> dict[str, object]:
    """For a slow view to read beside its own queries, and pass to `render`."""
    async with request.app.state.pool.connection() as connection:
        quiet = await quiet_publications(connection, datetime.now(UTC))
        troubles = await troubles_with_mail(connection, await read_gauges(connection), quiet)
    return frame_with(request, troubles) | {"quiet": {publication.id for publication in quiet}}


def frame_with(request: Request, troubles: Sequence[Trouble]) -> dict[str, object]:
    return {
        "troubles": [trouble for trouble in troubles if trouble.kind in _READERS_TROUBLES],
        "syncs": [trouble.text for trouble in troubles if trouble.kind == "sync"],
        "notice": _NOTICES.get(request.query_params.get("did", ""), ""),
    }
