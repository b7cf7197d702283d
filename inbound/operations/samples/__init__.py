"""The sample newsletters."""

from pathlib import Path


def samples() -> list[Path]:
    return sorted(Path(__file__).parent.glob("*.eml"))
