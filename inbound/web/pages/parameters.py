"""Reading an address, a form or a script's request, by the rules that the API has for the same values."""

from collections.abc import Mapping
from typing import TypeVar

from pydantic import BaseModel
from starlette.requests import Request

from inbound.web.api.inputs import ById, naming_faults
from inbound.web.forms import read_posted

Shape = TypeVar("Shape", bound=BaseModel)


def read(shape: type[Shape], values: Mapping[str, object]) -> Shape:
    """A blank field counts as absent, and one that `shape` lacks is left to others."""
    with naming_faults():
        return shape.model_validate({name: values[name] for name in shape.model_fields if values.get(name)})


async def read_json(shape: type[Shape], request: Request) -> Shape:
    with naming_faults():
        return shape.model_validate_json(await read_posted(request))


def path_id(request: Request) -> int:
    return read(ById, request.path_params).id
