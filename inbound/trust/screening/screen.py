"""Runs the content detectors side by side. One that fails has no say in the verdict."""

import asyncio
from collections.abc import Sequence

from inbound.trust.model import Detector, DetectorFailure, Evidence, Judgement, combine

TIMEOUT_SECONDS = 5.0


async def screen(
    evidence: Evidence, detectors: Sequence[Detector], timeout: float = TIMEOUT_SECONDS
) -> Judgement:
    runs = [_run(detector, evidence, timeout) for detector in detectors]
    # A lone detector, the default, is spared a task and two turns of the event loop.
    return combine([await runs[0]] if len(runs) == 1 else await asyncio.gather(*runs))


async def _run(detector: Detector, evidence: Evidence, timeout: float) -> Judgement:
    try:
        async with asyncio.timeout(timeout):
            return await detector.examine(evidence)
    except TimeoutError:
        cause = f"no answer within {timeout:g} s"
    except DetectorFailure as failure:
        cause = str(failure)
    except Exception as error:
        cause = type(error).__name__  # The message might quote a URL or a key.
    return Judgement("accepted", (f"The {detector.name} detector failed and was skipped: {cause}.",))
