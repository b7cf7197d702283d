"""What a supervisor, a load balancer and Prometheus ask."""

import asyncio

import psycopg
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from inbound.db import counters
from inbound.db.migrate import require_current
from inbound.errors import SetupError
from inbound.intake.http import problem
from inbound.operations.status.prometheus import MEDIA_TYPE, exposition
from inbound.operations.status.report import read_status

READY_SECONDS = 3.0


async def healthz(request: Request) -> Response:
    """Asks nothing of the database: restarting this process would not mend that."""
    return JSONResponse({"status": "ok"})


async def readyz(request: Request) -> Response:
    try:
        async with asyncio.timeout(READY_SECONDS), request.app.state.pool.connection() as connection:
            await require_current(connection)
    except (psycopg.Error, TimeoutError):
        return problem(503, "The database does not answer.", {"Retry-After": "5"})
    except SetupError as error:
        return problem(503, str(error))
    return JSONResponse({"status": "ok"})


async def metrics(request: Request) -> Response:
    pool = request.app.state.pool
    await counters.save(pool)
    async with pool.connection() as connection:
        status = await read_status(connection, request.app.state.settings)
    return Response(exposition(status), media_type=MEDIA_TYPE)


routes = [Route("/healthz", healthz), Route("/readyz", readyz), Route("/metrics", metrics)]
