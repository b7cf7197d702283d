"""Publishing platforms that have several addresses for one post."""

import re

# Medium also serves these publications' own domains. A post id on any other site proves nothing, and
# trusting it would let that site take the place of a Medium post.
_MEDIUM = """
    medium.com towardsdatascience.com betterprogramming.pub betterhumans.pub uxdesign.cc uxplanet.org
    itnext.io gitconnected.com plainenglish.io towardsai.net codeburst.io proandroiddev.com
    netflixtechblog.com entrepreneurshandbook.co writingcooperative.com bettermarketing.pub
    datadriveninvestor.com stackademic.com infosecwriteups.com bitsrc.io psiloveyou.xyz faun.pub
    devgenius.io gopubby.com generativeai.pub
"""

# By domain: the name for a post, and where its id stands in the path and query.
_POST_IDS = {
    **dict.fromkeys(_MEDIUM.split(), ("medium", r"/(?!@[^/]*$)(?:[^?]*[-/])?([0-9a-f]{10,12})(?:\?|$)")),
    "substack.com": (
        "substack",
        r"/(?:home/post/p-|inbox/post/|@[^/]+/p-|app-link/post\?(?:.*&)?post_id=)(\d+)(?:[?&]|$)",
    ),
    "youtube.com": ("youtube", r"/(?:watch\?(?:.*&)?v=|shorts/|live/)([\w-]{11})(?:[?&]|$)"),
    "youtu.be": ("youtube", r"/([\w-]{11})(?:\?|$)"),
}
_POST_PATTERNS = {domain: (name, re.compile(shape)) for domain, (name, shape) in _POST_IDS.items()}

# By host: an address made for mail or an app, and the public one that it stands for.
_MOVED = {
    "open.substack.com": (re.compile(r"/pub/([\w-]+)(/.*|\?.*|)"), "https://{}.substack.com{}"),
    "www.linkedin.com": (re.compile(r"/comm(/.*)"), "https://www.linkedin.com{}"),
}


# Substack's link for a subscriber names a post by its id, and signs in whoever follows it.
PRIVATE_POST = re.compile(r"https://[\w.-]+/app-link/post\?(?:.*&)?post_id=(\d+)")
PUBLIC_POST = re.compile(r"https://[\w.-]+/p/[^/?]+")


def public_address(host: str, rest: str) -> str | None:
    if host not in _MOVED:
        return None
    shape, template = _MOVED[host]
    match = shape.fullmatch(rest)
    return template.format(*match.groups()) if match else None


def post_identity(domain: str, address: str) -> str | None:
    if domain not in _POST_PATTERNS:
        return None
    name, shape = _POST_PATTERNS[domain]
    match = shape.match(address)
    return f"{name} post {match[1]}" if match else None
