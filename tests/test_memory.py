import subprocess
import sys

import pytest

COMMAND = "from inbound.cli.main import main; main.get_command(None, {!r})"


@pytest.mark.parametrize("start", ["import inbound.worker", COMMAND.format("up"), COMMAND.format("serve")])
def test_a_lasting_process_does_not_load_rich_but_still_can(start):
    script = f"{start}; import sys; print('rich.console' in sys.modules); import rich.console"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
