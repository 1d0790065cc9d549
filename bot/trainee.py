"""The child process of a scheduled run: python -m bot.trainee MODEL HOME."""

import logging
import os
import sys
from pathlib import Path
from typing import cast

from bot.logs import start_logging
from core.corpus.database import Store
from core.errors import BarsmithError
from core.home import Home, ModelName
from core.retraining import retrain

if __name__ == "__main__":
    start_logging()
    if hasattr(os, "nice"):
        os.nice(15)
    try:
        run = retrain(Store(Home(Path(sys.argv[2]))), cast(ModelName, sys.argv[1]))
    except BarsmithError as error:
        sys.exit(str(error))
    logging.getLogger("bot.jobs").info(
        "The %s run ended: %s. %s", run.model, run.outcome, run.detail
    )
