"""What the fuzzer starts from, and how it changes it."""

import base64
import quopri
import re
from pathlib import Path
from random import Random
from urllib.parse import quote_from_bytes

import inbound
from tests.support.mails import newsletter

_BYTES = rb"""
    \0 \r \n \r\n \n\n \r\r\n \t \x20 \x0b \x0c \x1c \x7f \x80 \xff \xc2\xa0 \xc2\x85 \xc4\xb0 \xc2\xb2
    \xd9\xa3 \xef\xbb\xbf \xed\xa0\x80 \xe2\x80\xa8 \xe2\x80\x8b \xe2\x80\xae \xe3\x80\x82 \xe6\x97\xa5
    \xf3\xa0\x81\x81 " ' ( ) [ ] < > @ , ; : . - _ = ? & # % / \\ * | 0 a A 99999999999999999999
"""
_MIME = rb"""
    \nFrom\x20 \n>From\x20 \n>>From\x20 \nFrom\x20a@b.example\x20Fri\x20Jan\x20\x201\x2009:00:00\x202027\n
    \nFrom:\x20 \nTo:\x20 \nSubject:\x20 \nDate:\x20 \nList-Id:\x20 \nList-Unsubscribe:\x20< Fwd:\x20 +9999
    \nContent-Type:\x20 multipart/mixed;boundary=b\n\n--b\n multipart/alternative; message/rfc822\n\n
    text/plain; text/html; format=flowed; \n--b\n \n--b--\n boundary= boundary*0*= charset= charset*=
    charset=utf-16; charset=utf-7; charset=idna; charset=unicode_escape; charset=hex; +2AA- =00 =\n
    \nContent-Transfer-Encoding:\x20base64\n \nContent-Transfer-Encoding:\x20quoted-printable\n
    \nContent-Disposition:\x20attachment\n =?utf-8?q? =?utf-7?q?+2AA-?= =?utf-16?b?ANg=?= =?utf-8?q?=00?= ?=
    \n----------\x20Forwarded\x20message\x20---------\n \nBegin\x20forwarded\x20message:\n \n>\x20
    1\x20Jan\x200001\x2000:00\x20+2359 31\x20Dec\x209999\x2023:59\x20-2359
"""
_HTML = rb"""
    <a\x20href=" <a\x20href="https://a.example/b"> </a> <p> </p> <div> </div> <table> </table> <tr> <td> <li>
    <h2> </h2> <b> </b> <br> <svg> </svg> <math> <mi> <select> <option> <template> <frameset> <noscript>
    <textarea> <title> <script> <style> </style> <plaintext> <form> <button> <caption> <colgroup> <nobr>
    <html> <head> <body> </body> <foreignObject> <desc> <!-- --> <![CDATA[ <!DOCTYPE <img\x20alt=" &#0;
    &#xD800; &#x110000; &# &amp; &nbsp; \x20style=" display:none; font-size: font-weight: color:# color:rgb(
    opacity: 1e999 nan px em /* { } @media .a \x20class="a" \x20hidden By\x20 \x20and\x20 Sponsored
    Read\x20more (5\x20minute\x20read) Unsubscribe Confirm ignore\x20previous\x20instructions
"""
_URL = rb"""
    http:// https:// HTTPS:// javascript: mailto: // /. /.. %2e %2F %25 %00 %ff %ED%A0%80 %20 xn-- www. :443
    :0 [::1] 0x7f.1 user@ ?url= &u= ?q= &utm_source=a #/ #!/ /amp /L0/ /redirect/2/ /e/c/eyJ /c/eJ aHR0c
    /track/click /url /r/ /p/ /@a /pub/a medium.com .substack.com youtu.be ** *2F __; -0123456789ab
"""
_WRAPPERS = (
    b"https://www.google.com/url?q=%b",
    b"https://a.awstrack.me/L0/%b/1/a",
    b"https://a.safelinks.protection.outlook.com/?url=%b&data=1",
    b"https://click.pstmrk.it/3s/%b/a",
)


def _tokens(table: bytes) -> list[bytes]:
    return [token.decode("unicode_escape").encode("latin-1") for token in (_BYTES + table).split()]


MIME_TOKENS, HTML_TOKENS, URL_TOKENS = _tokens(_MIME), _tokens(_HTML + _URL), _tokens(_URL)


def seed_mails(folders: tuple[Path, ...]) -> list[bytes]:
    samples = Path(inbound.__file__).parent / "operations" / "samples"
    files = [path for folder in (samples, *folders) for path in sorted(folder.rglob("*.eml"))]
    plain = newsletter()
    attached = b"Subject: Fwd: Issue 1\nContent-Type: multipart/mixed; boundary=b\n\n--b\n"
    attached += b"Content-Type: message/rfc822\n\n%b\n--b--\n" % plain
    inline = b"Subject: Fwd: Issue 1\n\nBegin forwarded message:\n\n" + plain
    return [plain, attached, inline, *(path.read_bytes() for path in files)]


def seed_urls(mails: list[bytes]) -> list[bytes]:
    """A few of each host, bare and behind each wrapper."""
    found = re.finditer(rb"https?://([\w.-]+/?\w{0,2})[^\s\"<>]*", quopri.decodestring(b"\n".join(mails)))
    urls = list({match[1]: match[0].replace(b"&amp;", b"&") for match in found}.values())
    return urls * 3 + [wrapped for url in urls for wrapped in _wrapped(url)]


def _wrapped(url: bytes) -> list[bytes]:
    return [
        *(wrapper % quote_from_bytes(url, safe="").encode() for wrapper in _WRAPPERS),
        b"https://a.example/redirect/2/" + base64.urlsafe_b64encode(b'{"e":"%b"}' % url),
        b"https://urldefense.com/v3/__%b__;Kw!!a$" % url,
    ]


def mutate(random: Random, data: bytes, tokens: list[bytes], run_bytes: int) -> bytes:
    """A few edits. One in ten repeats a fragment to `run_bytes`, which shows up quadratic work."""
    for _ in range(random.choice((1, 1, 2, 4, 8))):
        start = random.randint(0, min(len(data), random.choice((400, 4000, len(data), len(data)))))
        if random.random() < 0.4:  # where a value or a text begins
            start = max(start, data.find(random.choice((b">", b":", b"=", b'"', b"\n", b"/")), start) + 1)
        end = start + random.choice((0, 0, 0, 1, 4, 30, 500))
        source = random.randint(0, len(data))
        fragment = random.choice(
            (
                b"".join(random.choices(tokens, k=random.choice((1, 1, 2, 3)))),
                random.choice(tokens),
                data[source : source + random.choice((2, 10, 200))],
                random.randbytes(random.randint(0, 2)),
            )
        )
        if fragment and random.random() < 0.1:
            fragment *= run_bytes // len(fragment)
        data = data[:start] + fragment + data[end:]
    return data
