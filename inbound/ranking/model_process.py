"""What is asked of the process that holds the sentence model. Only that process imports the libraries."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from inbound.errors import PermanentFailure, describe
from inbound.ranking.grouping.headlines import Headline

if TYPE_CHECKING:
    from inbound.ranking.meaning import SentenceModel


def embed(model: str, texts: Sequence[str]) -> list[bytes]:
    from inbound.ranking.vectors import pack

    return [pack(vector) for vector in _load(model).embed(texts)]


def embed_subjects(model: str, phrases: Sequence[str]) -> list[bytes]:
    from inbound.ranking.vectors import pack

    return [pack(vector) for vector in _load(model).embed_subjects(phrases)]


def group(model: str | None, new: Sequence[Headline], known: Sequence[Headline]) -> dict[int, int]:
    from inbound.ranking.grouping.joins import find_joins

    return find_joins(new, known, _load(model).embed if model else None)


@cache
def _load(name: str) -> "SentenceModel":
    try:
        from inbound.ranking.meaning import SentenceModel

        return SentenceModel(name)
    except Exception as error:
        raise PermanentFailure(describe(error)) from None
