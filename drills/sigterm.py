"""SIGTERM with a request half read and a transaction half written."""

import asyncio
import contextlib
import http.client
from pathlib import Path

from benchmarks.support.service import INGEST_TOKEN
from drills.audit import audit, must_be_none, must_hold
from drills.relay import mail
from drills.site import scratch_site
from tests.support.processes import eventually, is_listening


async def sigterm(logs: Path) -> None:
    async with scratch_site(logs) as site:
        web = site.start_web(restart=False)
        await site.listening()
        raw, (port,) = mail(0), site.ports
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as request:
            headers = {"Content-Type": "message/rfc822", "X-Ingest-Token": INGEST_TOKEN}
            request.request("POST", "/api/ingest/email", raw[:100], headers | {"Content-Length": len(raw)})
            await eventually(lambda: site.count("rate_windows"))  # the request has been admitted
            web.process.terminate()
            await eventually(lambda: not is_listening(port))
            request.send(raw[100:])
            must_hold("The request in hand is answered 202", request.getresponse().status == 202)
        must_hold("The web process ends with status 0", await web.exit_status() == 0)

        worker = site.start_worker(restart=False)
        async with site.mail_in_hand():
            worker.process.terminate()
            await asyncio.sleep(0.5)
            must_hold("The worker stays for the job in hand", worker.is_running())
        must_hold("The worker ends with status 0", await worker.exit_status() == 0)
        must_be_none("Jobs left running", site.count("procrastinate_jobs WHERE status = 'doing'"))
        audit(site, {0})
