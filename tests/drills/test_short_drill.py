import subprocess
import sys


def test_no_acknowledged_mail_is_lost_to_any_kind_of_fault(pytestconfig):
    command = [sys.executable, "-m", "drills", "storm", "sigterm", "--short", "--mails=180"]
    drill = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True)

    assert drill.returncode == 0, drill.stdout + drill.stderr
