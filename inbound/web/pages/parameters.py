"""Reading an address or a form into a dataclass."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import Field, TypeAdapter, ValidationError
from starlette.exceptions import HTTPException

from inbound.library.paging import MAX_ID

T = TypeVar("T")
Id = Annotated[int, Field(ge=0, le=MAX_ID)]

_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def read(shape: type[T], values: Mapping[str, object]) -> T:
    """A blank field counts as absent."""
    try:
        found: T = _adapter(shape).validate_python({name: value for name, value in values.items() if value})
    except ValidationError as error:
        first = error.errors()[0]
        raise HTTPException(400, f"{first['loc'][0]}: {first['msg']}.") from None
    return found
