"""A form's fields as bytes. Starlette gives them as text, which would damage 8-bit mail."""

import io
import re
from itertools import islice
from urllib.parse import unquote_to_bytes

from python_multipart import create_form_parser
from python_multipart.multipart import Field, File

FORM_TYPES = ("multipart/form-data", "application/x-www-form-urlencoded")
MAX_FIELDS = 2000  # Mailgun sends one for each of the message's header fields
_PAIR = re.compile(rb"([^&=]++)=?([^&]*+)")
# Unquoting makes an object for each escape, so it goes by pieces that end between two escapes.
_PIECE = re.compile(rb"(?s).{1,65536}[^%]*+")


def read_form(content_type: str, body: bytes) -> dict[str, bytes]:
    """The first value of each field. Raises ValueError for a body that is no form."""
    form: dict[str, bytes] = {}

    def keep(name: bytes | None, value: bytes) -> None:
        form.setdefault((name or b"").decode("latin-1"), value)

    if not content_type.lower().startswith("multipart/"):  # in place: the library would copy it twice
        for pair in islice(_PAIR.finditer(body), MAX_FIELDS):
            keep(pair[1], _unquoted(body, *pair.span(2)))
        return form

    def on_field(field: Field) -> None:
        keep(field.field_name, field.value or b"")

    def on_file(file: File) -> None:
        file.file_object.seek(0)
        keep(file.field_name, file.file_object.read())

    limits = {"MAX_FIELDS": MAX_FIELDS, "MAX_MEMORY_FILE_SIZE": len(body)}
    parser = create_form_parser({"Content-Type": content_type.encode("latin-1")}, on_field, on_file, limits)
    parser.write(body)
    parser.finalize()
    return form


def text_in(form: dict[str, bytes], name: str) -> str:
    return form.get(name, b"").decode(errors="replace").strip("<> ")


def _unquoted(body: bytes, start: int, end: int) -> bytes:
    whole = io.BytesIO()
    for piece in _PIECE.finditer(body, start, end):
        whole.write(unquote_to_bytes(piece[0].replace(b"+", b" ")))
    return whole.getvalue()
