"""The ingest and API tokens: as set, or generated once into private files."""

import contextlib
import hashlib
import hmac
import os
import secrets
import tempfile
from collections.abc import Iterable
from pathlib import Path

from inbound.errors import SetupError
from inbound.settings import SHORTEST_SECRET, Settings

INGEST_TOKEN_FILE = "ingest-token"
API_TOKEN_FILE = "api-token"


def ingest_tokens(settings: Settings) -> tuple[str, ...]:
    return settings.ingest_token or (_generated(settings.data_dir / INGEST_TOKEN_FILE),)


def api_token(settings: Settings) -> str:
    return settings.api_token or _generated(settings.data_dir / API_TOKEN_FILE)


def is_among(offered: str, tokens: Iterable[str]) -> bool:
    """Compare in a time that tells neither a token's text, its length nor its place."""
    digest = _digest(offered)
    return sum(hmac.compare_digest(digest, _digest(token)) for token in tokens) > 0


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode(errors="backslashreplace")).digest()


def _generated(path: Path) -> str:
    try:
        if not path.exists():
            _generate(path)
        token = path.read_text().strip()
    except OSError as error:
        raise SetupError(
            f"Cannot use {path}: {error.strerror}. Set INBOUND_DATA_DIR to your own folder."
        ) from None
    if len(token) < SHORTEST_SECRET:
        raise SetupError(f"{path} is empty or too short. Delete it to get a new token.")
    return token


def _generate(path: Path) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # A link appears whole or not at all, and the first of two racing processes wins.
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
        print(secrets.token_urlsafe(32), file=draft, flush=True)
        os.fsync(draft.fileno())
        with contextlib.suppress(FileExistsError):
            path.hardlink_to(draft.name)
