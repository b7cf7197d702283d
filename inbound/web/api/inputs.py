"""The parameters that several endpoints share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import PydanticCustomError
from starlette.exceptions import HTTPException

from inbound.library.paging import MAX_ID, MAX_PAGE_SIZE, PAGE_SIZE


def _without_nul(text: str) -> str:
    if "\0" in text:
        raise PydanticCustomError("nul", "Input should not hold a NUL character")
    return text


Id = Annotated[int, Field(ge=0, le=MAX_ID)]
Text = Annotated[str, Field(max_length=500), AfterValidator(_without_nul)]


class Input(BaseModel):
    # A misspelt filter must not pass for no filter.
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class ById(Input):
    id: Id


class Limited(Input):
    limit: int = Field(PAGE_SIZE, ge=1, le=MAX_PAGE_SIZE)


class Paged(Limited):
    after: str | None = Field(None, description="The `next` of the page before.")


@contextmanager
def naming_faults() -> Iterator[None]:
    """Turn a failed validation into a 400 that names the fields."""
    try:
        yield
    except ValidationError as error:
        faults = (
            f"{str(fault['loc'][0])[:40] if fault['loc'] else 'body'}: {fault['msg']}."
            for fault in error.errors()[:5]
        )
        raise HTTPException(400, " ".join(faults)) from None
