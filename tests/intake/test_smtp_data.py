import asyncio

from hypothesis import given, settings
from hypothesis import strategies as st

from inbound.intake.smtp.data import read_data


async def read(wire, step=1000, max_bytes=1000):
    """The message and what follows it, with the bytes arriving `step` at a time."""
    reader = asyncio.StreamReader(limit=8)
    reading = asyncio.create_task(read_data(reader, max_bytes))
    for start in range(0, len(wire), step):
        reader.feed_data(wire[start : start + step])
        await asyncio.sleep(0)
    reader.feed_eof()
    return await reading, await reader.read()


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(st.text(".x\r", max_size=20), max_size=8), st.integers(1, 30))
def test_a_message_comes_out_as_it_went_in_however_it_arrives(lines, step):
    raw = "".join(f"{line}\r\n" for line in lines).encode()
    wire = (b"\n" + raw).replace(b"\n.", b"\n..")[1:] + b".\r\nQUIT\r\n"
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        assert runner.run(read(wire, step, len(raw))) == (raw, b"QUIT\r\n")
        assert runner.run(read(b"x" * 50 + b"\r\n" + wire, step, 10)) == (b"x" * 11, b"QUIT\r\n")


async def test_a_dot_after_a_bare_line_feed_does_not_end_the_message():
    raw, rest = await read(b"a\n.\nb\n.\r\nc\n..d\r\n.\r\n")
    assert (raw, rest) == (b"a\n.\nb\n.\r\nc\n.d\r\n", b"")
