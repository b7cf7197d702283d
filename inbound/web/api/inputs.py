"""The parameters that several endpoints share."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from inbound.library.paging import MAX_ID, MAX_PAGE_SIZE, PAGE_SIZE

Id = Annotated[int, Field(ge=0, le=MAX_ID)]
Text = Annotated[str, Field(max_length=500, pattern=r"^[^\x00]*$")]


class Input(BaseModel):
    # A misspelt filter must not pass for no filter.
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class ById(Input):
    id: Id


class Limited(Input):
    limit: int = Field(PAGE_SIZE, ge=1, le=MAX_PAGE_SIZE)


class Paged(Limited):
    after: str | None = Field(None, description="The `next` of the page before.")
