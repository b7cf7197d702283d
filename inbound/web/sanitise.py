"""A mail's body as a document that is safe to show. The policy would hold even if the cleaning failed."""

import re

import nh3

from inbound.mail.body.limits import check_size
from inbound.mail.body.nesting import check_markup
from inbound.mail.body.plain_text import as_html
from inbound.mail.model import Mail

SANDBOX = "allow-popups allow-popups-to-escape-sandbox"  # a link opens in a tab of its own

_TAGS = (nh3.ALLOWED_TAGS - {"map", "area"}) | {"style", "font", "tfoot", "section", "main", "big", "address"}
_LAYOUT = (
    "align bgcolor border cellpadding cellspacing class colspan dir height id lang rowspan style valign width"
)
_ATTRIBUTES = {"*": set(_LAYOUT.split()), "a": {"href"}, "font": {"color", "face", "size"}, "ol": {"start"}}
_BODY_TAG = re.compile(r"<(/?)body(?=[\s>])", re.IGNORECASE)
_HEAD = """<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Original mail</title><style>
html { padding: 10px }
body { margin: 0; background: #fff; color: #1c1d21; font: 15px/1.5 system-ui, sans-serif;
       overflow-wrap: break-word }
body > :not(table, div, center), body > div:not([style], [class]) { margin-inline: 10px }
img { max-width: 100% }
img:not([src]) { background: #8881; color: #777; font: 12px system-ui, sans-serif }
body > div:not([style], [class]):has(table) { margin-inline: 0 }
pre { white-space: pre-wrap }
body > pre { margin-block: 10px; font: 14px/1.55 ui-monospace, monospace }
@media (max-width: 600px) {
  table, td, div, img { min-width: 0 !important; max-width: 100% !important }
  table[width]:not([width$="%"]) { width: auto !important }
  img[src] { height: auto !important }
}
</style>"""


def content_policy(remote_images: bool) -> str:
    images = "data: http: https:" if remote_images else "data:"
    return (
        f"sandbox {SANDBOX}; default-src 'none'; style-src 'unsafe-inline'; img-src {images}; "
        "form-action 'none'; base-uri 'none'; frame-ancestors 'self'"
    )


def sanitised(mail: Mail, remote_images: bool) -> str:
    """Raises PermanentFailure for a body past a limit: nh3 is quadratic in nesting."""
    if mail.html:
        check_markup(mail.html)
        html = _BODY_TAG.sub(r"<\1div", mail.html)  # nh3 drops the body, and its colours with it
    else:
        check_size(mail.text or "")
        html = f'<pre dir="auto">{as_html(mail.text or "This mail has no text.")}</pre>'

    def allow(_tag: str, name: str, value: str) -> str | None:
        embedded = value.lstrip().lower().startswith("data:")
        if name == "src":
            return value if embedded or remote_images else None
        return None if name == "href" and not re.match(r"\s*(https?|mailto):", value, re.I) else value

    return _HEAD + nh3.clean(
        html,
        tags=_TAGS,
        clean_content_tags={"script", "title", "xml", "iframe", "noembed", "noframes", "svg", "math"},
        attributes=_ATTRIBUTES | {"img": {"src", "alt"}},
        attribute_filter=allow,
        set_tag_attribute_values={"a": {"target": "_blank"}},
        url_schemes={"http", "https", "mailto", "data"},
        url_relative="deny",
    )
