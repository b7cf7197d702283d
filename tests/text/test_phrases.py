import pytest

from inbound.text.phrases import Words, ascii_words
from inbound.text.terms import terms


def test_the_quick_way_to_words_agrees_with_the_general_one():
    characters = map(chr, [*range(0x3000), *range(0xFE00, 0xFE10), *range(0x1F000, 0x1FC00)])
    quick = [text for text in (f"One{character}two" for character in characters) if ascii_words(text)]
    assert "One’two" in quick
    for text in quick:  # a letter beyond ASCII forces the general way
        assert Words(f"{text} ж").words == [*Words(text).words, "ж"]
        assert terms(f"{text} ж") == [*terms(text), "ж"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("C++ — and C#", ["c++", "and", "c#"]),
        ("snake_case", ["snake_case"]),
        ("a" * 45, ["a" * 40, "a" * 5]),
        ("half \ud83d pair", ["half", "pair"]),
    ],
)
def test_terms_are_not_always_plain_words(text, expected):
    assert terms(text) == expected
