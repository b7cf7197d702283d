"""One line for each figure, with its goal. A missed goal makes the run exit with status 1."""

missed: list[str] = []


def report(
    name: str, value: float, unit: str, *, under: float | None = None, over: float | None = None
) -> None:
    goal = f"under {under:g}" if under is not None else f"over {over:g}" if over is not None else ""
    met = (under is None or value < under) and (over is None or value > over)
    if not met:
        missed.append(name)
    print(f"{name:62} {value:9.2f} {unit:9} {goal} {'' if met else 'MISSED'}".rstrip(), flush=True)


def finish() -> None:
    raise SystemExit(bool(missed))
