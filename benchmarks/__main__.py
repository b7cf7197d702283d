"""Every benchmark in turn. Each also runs alone, as `python -m benchmarks.NAME`."""

import subprocess
import sys

BENCHMARKS = (
    "pipeline",
    "large_mail",
    "trust",
    "screening",
    "grouping",
    "entrances",
    "library",
    "search",
    "backlog",
    "commands",
    "endurance",
)

missed = []
for name in BENCHMARKS:
    print(f"\n== {name}", flush=True)
    if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode:
        missed.append(name)
sys.exit(f"\nA goal was missed in: {', '.join(missed)}" if missed else 0)
