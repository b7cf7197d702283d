"""An issue's own text: for the reader's page, and in a form that may leave the library."""

import re
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, replace
from html import escape, unescape
from urllib.parse import quote, unquote

from inbound.extract.issue.markup import as_html
from inbound.extract.issue.structure import structured
from inbound.extract.issue.trim import trimmed
from inbound.mail.body.blocks import Block, Span
from inbound.mail.body.document import single_spaced
from inbound.mail.body.read import Parser, read_blocks, read_document
from inbound.mail.model import Attachment, Mail
from inbound.mail.parse import attachments, parse_mail
from inbound.text.phrases import Words
from inbound.urls.shareable import shareable, shareable_text

_MOST_EMBEDDED_BYTES = 40_000_000  # one attached picture may be shown any number of times
_PICTURE_TYPES = r"image/(?:png|jpeg|gif|webp|avif)"  # not SVG, which can hold scripts
_EMBEDDED = re.compile(rf"data:{_PICTURE_TYPES};base64,[\w+/=\s]*")
_REMOTE = ("https://", "http://")
# These match only markup that `as_html` wrote.
_IMAGE = re.compile(r'<img src="([^"]*)" alt="([^"]*)"[^>]*>')
_INLINE_TAG = re.compile(r"</?(?:a|strong|em|code|del|sub|sup)\b[^>]*>")
_TAG = re.compile(r"<[^>]*>")
_EMPTY = re.compile(r"<a [^>]*>\s*</a>|<p>(?:\s|<br>|<a [^>]*>\s*</a>)*</p>\n")


@dataclass(frozen=True, slots=True)
class SharedText:
    """For feeds, exports and assistants: it has shareable links only, and not the reader's address."""

    with_images: str  # HTML. Loading its remote pictures tells the sender that the issue is being read

    @property
    def html(self) -> str:
        return _EMPTY.sub("", _IMAGE.sub(lambda image: _described(image[2]), self.with_images))

    @property
    def markdown(self) -> str:
        from inbound.extract.issue.markdown import as_markdown  # slow to import

        return as_markdown(self.html)

    @property
    def plain(self) -> str:
        return single_spaced(unescape(_TAG.sub(" ", _INLINE_TAG.sub("", self.with_images))))


@dataclass(frozen=True, slots=True)
class IssueText:
    mail: Mail
    blocks: list[Block]
    attachments: list[Attachment]

    @property
    def remote_images(self) -> int:
        return sum((span.picture or "").startswith(_REMOTE) for block in self.blocks for span in block.spans)

    @property
    def hidden_text(self) -> list[str]:
        return read_document(self.mail, "html5lib").hidden_text

    def html(self, remote_images: bool = False) -> str:
        """For the owner, with links as they were sent. An opening title is left to the page."""
        attached = {
            f"cid:{part.content_id}": f"data:{part.media_type};base64,{b64encode(part.content).decode()}"
            for part in self.attachments
            if part.content_id and re.fullmatch(_PICTURE_TYPES, part.media_type)
        }
        room = _MOST_EMBEDDED_BYTES

        def picture(span: Span) -> str:
            nonlocal room
            source = attached.get(unquote(span.picture or ""), span.picture or "")
            room -= len(source)
            shown = remote_images if source.startswith(_REMOTE) else room > 0 and _EMBEDDED.fullmatch(source)
            return _image(source, span.text) if shown else _described(escape(span.text))

        titled = self.blocks and Words(self.blocks[0].text).text == Words(self.mail.subject or "?").text != ""
        return as_html(self.blocks[1:] if titled else self.blocks, _as_sent, picture)

    def shared(self, delivered_to: Sequence[str] = ()) -> SharedText:
        """`delivered_to` are addresses of the reader that the mail's own header may not have."""
        readers = [*self.mail.reader_addresses, *filter(None, delivered_to)]
        addresses = [*readers, *map(quote, readers)]
        own = re.compile("|".join(map(re.escape, addresses)) or "(?!)", re.IGNORECASE)

        def address(href: str) -> str:
            url = shareable(href.strip()) if "//" in href else ""
            url = quote(url, safe="%/:?#[]@!$&'*+,;=~")  # round brackets would end a Markdown link
            return "" if own.search(url) else url

        def picture(span: Span) -> str:
            source = address(span.picture or "")
            return _image(source, span.text) if source else _described(escape(span.text))

        def scrubbed(span: Span) -> Span:
            return replace(span, text=own.sub("…", shareable_text(span.text)))

        blocks = [replace(block, spans=list(map(scrubbed, block.spans))) for block in self.blocks]
        return SharedText(as_html(blocks, address, picture))


def issue_text(raw: bytes, parser: Parser = "html5lib") -> IssueText:
    """Raises PermanentFailure for a mail past a limit."""
    mail = parse_mail(raw)
    blocks = trimmed(structured(read_blocks(mail, parser)), mail)
    return IssueText(mail, blocks, attachments(raw) if "cid:" in (mail.html or "") else [])


def _as_sent(href: str) -> str:
    return href.strip() if href.strip().lower().startswith((*_REMOTE, "mailto:")) else ""


def _image(source: str, description: str) -> str:
    how = 'loading="lazy" referrerpolicy="no-referrer"'
    return f'<img src="{escape(source)}" alt="{escape(description)}" {how}>'


def _described(description: str) -> str:
    """Stands for a picture that is not shown. One word is a file name or "image"."""
    return f"<em>[{description}]</em> " if " " in description else ""
