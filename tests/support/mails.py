"""Small mails of our own writing."""

from html import escape

STORY = ("https://blog.example.org/queues", "Why queues belong in the database")


def newsletter(
    subject="Issue 1",
    stories=(STORY,),
    sender="The Weekly <hello@weekly.example>",
    date="Fri, 01 Jan 2027 09:00:00 +0000",
    headers="",
    extra_html="",
):
    """A mail with one card for each (url, title). `headers` are whole lines that end in a newline."""
    cards = "\n".join(
        f'<div><h2><a href="{escape(url)}">{escape(title)}</a></h2><p>A few words on what it says.</p></div>'
        for url, title in stories
    )
    text = (
        f"From: {sender}\nTo: reader@example.com\nSubject: {subject}\nDate: {date}\n{headers}"
        f"MIME-Version: 1.0\nContent-Type: text/html; charset=utf-8\n\n"
        f"<html><body>\n{cards}\n{extra_html}</body></html>\n"
    )
    return text.replace("\n", "\r\n").encode()
