"""Logging. It never goes below INFO: discord.py's debug log would hold what users type."""

import logging


def start_logging() -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("apscheduler").setLevel(logging.ERROR)
    logging.getLogger("discord.client").addFilter(_quiet_reconnects)


def _quiet_reconnects(record: logging.LogRecord) -> bool:
    """A dropped connection is routine, and needs no traceback."""
    if str(record.msg).startswith("Attempting a reconnect"):
        record.exc_info = None
    return True
