"""Scheduled work. The scheduler only ticks; the database says what is due."""

import asyncio
import logging
import os
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from bot.services import Services
from core.corpus import erasure, runs
from core.errors import StorageError
from core.home import MODEL_NAMES, ModelName
from core.resources import ROOT

log = logging.getLogger(__name__)

_TICK = 5.0
_AFTER_CRASH = 60.0  # Seconds to wait after a child fails without recording why.


class Jobs:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._training: asyncio.Task[None] | None = None

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        scheduler = AsyncIOScheduler(timezone=UTC)
        seconds = min(_TICK, max(0.5, self._services.settings.retrain_minutes * 60))
        scheduler.add_job(
            self._tick,
            "interval",
            seconds=seconds,
            misfire_grace_time=None,
            next_run_time=datetime.now(UTC),
        )
        scheduler.start()
        try:
            yield
        finally:
            scheduler.shutdown(wait=False)
            if self._training:
                self._training.cancel()
                await asyncio.wait([self._training])

    async def _tick(self) -> None:
        try:
            due = await asyncio.to_thread(self._due)
        except StorageError as error:
            log.error("%s", error)
        except asyncio.CancelledError:  # Shutting down; the scheduler would log it as a failure.
            pass
        else:
            if due and (self._training is None or self._training.done()):
                self._training = asyncio.create_task(self._train(due))

    def _due(self) -> ModelName | None:
        erasure.sweep(self._services.store)
        for model in MODEL_NAMES:
            when = self._services.due_at(model)
            if when is not None and when <= time.time():
                return model
        return None

    async def _train(self, model: ModelName) -> None:
        """In a child process, so that its memory and its failures stay out of the bot."""
        environment = {k: v for k, v in os.environ.items() if k != "DISCORD_TOKEN"} | {
            "OMP_NUM_THREADS": "1"
        }
        log.info("Retraining the %s.", model)
        child = await asyncio.create_subprocess_exec(
            sys.executable, "-m", "bot.trainee", model, self._services.settings.home,
            cwd=ROOT, env=environment, stdin=asyncio.subprocess.DEVNULL,
        )  # fmt: skip
        try:
            status = await child.wait()
        finally:
            if child.returncode is None:
                child.kill()
                await child.wait()
        if status:
            log.error(
                "Retraining the %s ended with status %d; the old model still serves.", model, status
            )
            with suppress(StorageError):
                await asyncio.to_thread(runs.close_dead, self._services.store, status)
            await asyncio.sleep(min(_AFTER_CRASH, self._services.settings.retrain_minutes * 60))
