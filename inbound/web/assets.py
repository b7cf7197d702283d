"""Styles and scripts. Their addresses change when they do, so a browser may keep them for good."""

import hashlib
from functools import cache
from pathlib import Path

from starlette.responses import Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

FOLDER = Path(__file__).with_name("static")


def asset_url(name: str) -> str:
    return f"/static/{_version()}/{name}"


@cache
def _version() -> str:
    files = sorted(path for path in FOLDER.rglob("*") if path.is_file())
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:10]


class _CachedForGood(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "max-age=31536000, immutable"
        return response


routes = [Mount("/static/{version}", _CachedForGood(directory=FOLDER))]
