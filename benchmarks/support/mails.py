"""Generated newsletters with the weight of real ones: nested tables, inline styles, two parts."""

import random
from email import policy
from email.message import EmailMessage

_SYLLABLES = "ba ce di fo gu ha je ki lo mu na pe qui ro su ta ve wi xo zu".split()  # noqa: SIM905
_WORDS = [first + second + third for first in _SYLLABLES for second in _SYLLABLES for third in "nrst"]
_STYLE = "font-family:Helvetica,Arial,sans-serif;color:#242424;margin:0;padding:0 24px;line-height:150%"
_TABLE = f'<table role="presentation" width="100%" style="{_STYLE}"><tr><td align="left" style="{_STYLE}">'
_CARD = f"""{_TABLE * 4}
<a href="{{url}}"><img src="https://images.example/{{slug}}.png" width="560" alt="" style="{_STYLE}"></a>
<h2 style="font-size:22px;{_STYLE}"><a href="{{url}}" style="{_STYLE}">{{title}}</a></h2>
<p style="font-size:14px;{_STYLE}">By {{author}}</p>
<p style="font-size:16px;{_STYLE}">{{summary}}</p>
<p style="font-size:14px;{_STYLE}"><a href="{{url}}" style="{_STYLE}">Read more</a></p>
{"</td></tr></table>" * 4}"""


def newsletter(number: int, stories: int = 33) -> bytes:
    """Mail `number`, the same on every run, with links of its own. The default makes about 100 kB."""
    chance = random.Random(number)

    def words(count: int) -> str:
        return " ".join(chance.choices(_WORDS, k=count)).capitalize()

    cards, lines = [], []
    for story in range(stories):
        slug, title, summary = f"{number}-{story}", words(7), words(30) + "."
        url = f"https://site{chance.randrange(300)}.example/posts/{slug}?utm_source=newsletter"
        cards.append(_CARD.format(url=url, slug=slug, title=title, summary=summary, author=words(2).title()))
        lines.append(f"{title}\n{url}\n{summary}\n")

    domain = f"weekly{number % 40}.example"
    footer = f'<p class="footer"><a href="https://{domain}/unsubscribe?u=1">Unsubscribe</a></p>'
    message = EmailMessage(policy.SMTP)
    message["From"] = f"Weekly {number % 40} <news@{domain}>"
    message["To"] = "reader@example.com"
    message["Subject"] = f"Issue {number}: {words(5)}"
    message["Date"] = "Fri, 01 Jan 2027 09:00:00 +0000"
    message["Message-ID"] = f"<{number}@{domain}>"
    message["List-Id"] = f"<news.{domain}>"
    message.set_content("\n".join(lines))
    html = f"<html><body>{''.join(cards)}{footer}</body></html>"
    message.add_alternative(html, subtype="html", cte="quoted-printable")
    message.set_boundary(f"boundary-{number}")
    return message.as_bytes()
