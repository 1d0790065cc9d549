"""The container's health check: exits 0 if the bot's /healthz answers 200."""

import sys
from http.client import HTTPConnection

from bot.settings import load_settings

if __name__ == "__main__":
    settings = load_settings()
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.http_host, settings.http_host)
    connection = HTTPConnection(host, settings.http_port, timeout=5)
    try:
        connection.request("GET", "/healthz")
        sys.exit(connection.getresponse().status != 200)
    except OSError as error:
        sys.exit(f"The bot does not answer: {error}.")
