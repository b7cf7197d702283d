import pytest

from inbound.intake.archives.mbox import is_mbox, split_mbox

SEPARATOR = b"From a@weekly.example Fri Jan  1 09:00:00 2027\n"
ONE, TWO = b"Subject: One\n\nFirst\n", b"Subject: Two\n\nSecond\n"


def split(content, step=1_000_000, keep=10_000):
    return list(split_mbox((content[at : at + step] for at in range(0, len(content), step)), keep))


@pytest.mark.parametrize(
    "separator",
    [
        SEPARATOR,
        b"From 1790000000000000001@xxx Fri Jan 01 09:00:00 +0000 2027\n",
        b"From - Fri Jan 01 09:00:00 2027\n",
        b"From - Fri, 01 Jan 2027 09:00:00 GMT\n",
        b"From - Fr., 1. Jan. 2027 09:00:00\n",
        b"From news at weekly.example  Fri Jan  1 09:00:00 2027\n",
        b"From  Fri Jan  1 09:00 2027\n",
        b"From MAILER-DAEMON 2027-01-01T09:00:00Z\n",
        b"From a@weekly.example\n",
        b"From \n",
    ],
)
@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
@pytest.mark.parametrize("gap", [b"\n", b""])
def test_the_separators_that_programs_write(separator, newline, gap):
    content = (separator + ONE + gap + separator + TWO + gap).replace(b"\n", newline)
    assert is_mbox(content)
    assert split(content) == [ONE.replace(b"\n", newline), TWO.replace(b"\n", newline)]


@pytest.mark.parametrize(
    "prose",
    [
        b"From here on it gets better.\n",
        b"From the editor\nPS: read on\n",
        b"From 10:30 to 11:00\nWhere: the hall\n",
        b"From Alice\nPS: hello\n",
        SEPARATOR + b"is what such a line looks like.\n",
    ],
)
def test_an_unescaped_from_in_a_body_splits_nothing(prose):
    assert split(SEPARATOR + ONE + b"\n" + prose) == [ONE + b"\n" + prose]


def test_one_level_of_escaping_is_undone():
    assert split(SEPARATOR + ONE + b">From a\n>>From b\n>Fromage\n") == [ONE + b"From a\n>From b\n>Fromage\n"]


def test_where_the_blocks_end_makes_no_difference():
    messages = [ONE + b"x" * length + b"\n" for length in (1, 900, 1100, 3000)] + [b"Subject: Cut\n\nshor"]
    content = b"\n".join(SEPARATOR + message for message in messages)
    for step in (1, 2, 7, 100, 1023, 1024, 1025):
        assert split(content, step) == messages


def test_a_huge_message_is_cut_short_and_the_next_is_whole():
    huge, after = split(SEPARATOR + ONE + b"x" * 500_000 + b"\n\n" + SEPARATOR + TWO, step=4096, keep=1000)
    assert 1000 < len(huge) < 2000
    assert after == TWO


def test_a_cut_message_is_still_too_large_once_unescaped():
    (huge,) = split(SEPARATOR + ONE + b">From \n" * 10_000, keep=1000)
    assert len(huge) > 1000
