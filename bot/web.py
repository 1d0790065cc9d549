"""/healthz and /metrics."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST

from bot.services import Services
from core.errors import InputError

log = logging.getLogger(__name__)


@asynccontextmanager
async def serving(services: Services, online: Callable[[], bool]) -> AsyncIterator[None]:
    async def health(_: web.Request) -> web.Response:
        if online():
            return web.json_response({"status": "ok"})
        return web.json_response({"status": "not connected to Discord"}, status=503)

    async def metrics(_: web.Request) -> web.Response:
        body = await asyncio.to_thread(services.metrics.report, services.store)
        return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_LATEST})

    app = web.Application()
    app.add_routes([web.get("/healthz", health), web.get("/metrics", metrics)])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    host, port = services.settings.http_host, services.settings.http_port
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError:
            raise InputError(
                f"Cannot listen on {host}:{port}; set `http_port` or `http_host` to one that is free."
            ) from None
        log.info("Health check: http://%s:%d/healthz", *runner.addresses[0][:2])
        yield
    finally:
        await runner.cleanup()
