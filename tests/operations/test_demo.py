import os
import subprocess

from tests.support.processes import INBOUND


def test_shows_each_story_once_and_touches_nothing_of_the_users(tmp_path):
    (tmp_path / ".env").write_text("INBOUND_MAX_BODY_BYTES=1")
    (tmp_path / "tmp").mkdir()
    env = os.environ | {"INBOUND_GATE": "allowlist", "TMPDIR": str(tmp_path / "tmp")}

    done = subprocess.run([*INBOUND, "demo"], env=env, capture_output=True, text=True, timeout=150)

    assert (done.returncode, done.stderr) == (0, "")
    lines = [line.strip() for line in done.stdout.splitlines()]
    # Two newsletters carry this one, one of them behind a tracker.
    url = "https://tuplespace.example/posts/your-job-queue-is-a-table"
    assert lines.count(url) == 1
    assert lines[lines.index(url) - 1].endswith(". Your job queue is a table, and that is fine")
    assert sum(line.startswith("https://") for line in lines) >= 15
    assert "unsubscribe" not in done.stdout
    assert "utm_" not in done.stdout
    assert sorted(path.name for path in tmp_path.rglob("*")) == [".env", "tmp"]
