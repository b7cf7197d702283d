"""An issue's HTML as Markdown in which the mail's text stays text."""

import re
from typing import Any

from markdownify import MarkdownConverter

_MARK_BEFORE_LINK = re.compile(r"!(?=(?:</su[bp]>)*<a )")  # would turn the link into a remote picture


class _Converter(MarkdownConverter):
    def convert_pre(self, el: Any, text: str, parent_tags: Any) -> str:
        """The fence is longer than any in the code, which would end it."""
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        return f"\n\n{fence}\n{text.rstrip()}\n{fence}\n\n"


def as_markdown(html: str) -> str:
    converter = _Converter(
        heading_style="ATX", bullets="-", escape_misc=True, table_infer_header=True, autolinks=False
    )
    return converter.convert(_MARK_BEFORE_LINK.sub("! ", html)).strip() + "\n"
