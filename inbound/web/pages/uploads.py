"""Files that the reader adds on the page."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from inbound.intake.archives.upload import import_upload

CAUSES_SHOWN = 3  # of an archive's refused messages


async def import_file(request: Request) -> Response:
    """One file, which may be an archive. The answer is its line in the list of added files."""
    state = request.app.state
    name = request.query_params.get("name", "upload.eml")
    tally = await import_upload(state.pool, request, name, state.settings.max_body_bytes)
    counts = {"new": tally.new, "already here": tally.duplicate, "refused": len(tally.refused)}
    counts |= {f"skipped ({skip.value})": count for skip, count in tally.skipped.items()}
    details = list(dict.fromkeys(refused.cause for refused in tally.refused))[:CAUSES_SHOWN]
    if sum(counts.values()) > 1 or tally.skipped:
        details.insert(0, ", ".join(f"{count:,} {words}" for words, count in counts.items() if count) + ".")
    outcome = "added" if tally.new else "known" if tally.duplicate else "refused"
    return JSONResponse({"outcome": outcome, "detail": " ".join(details)})


routes = [Route("/import", import_file, methods=["POST"])]
