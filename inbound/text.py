"""Untrusted text, made fit to show."""


def printable(text: str) -> str:
    """With a space for each control, escape or invisible character."""
    return "".join(character if character.isprintable() else " " for character in text)
