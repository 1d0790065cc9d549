"""One retraining run: always from the shipped model and the corpus as it stands now."""

import logging

from filelock import FileLock, Timeout

from core import shelf
from core.corpus import runs
from core.corpus.database import Store
from core.errors import BarsmithError, StorageError
from core.home import ModelName
from core.retraining.result import Result

log = logging.getLogger(__name__)


def retrain(store: Store, model: ModelName) -> runs.Run:
    """Waits for any run under way. Whatever goes wrong, the old model goes on serving."""
    lock = FileLock(store.home.training_lock)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        log.info("Another run is under way; waiting for it to finish.")
        lock.acquire()
    try:
        while (run := _run(store, model)).outcome == "outdated":
            log.info("%s", run.detail)
        return run
    finally:
        lock.release()


def _run(store: Store, model: ModelName) -> runs.Run:
    run = runs.begin(store, model)
    try:
        result = _train(store, run)
        if result.arrays is not None:
            with runs.publishing(store, run):
                shelf.publish(store.home, model, result.arrays)
    except runs.OutdatedError as error:
        return runs.finish(store, run, "outdated", str(error))
    except OSError as error:
        failure = StorageError(f"The new model could not be saved: {error.strerror}.")
        runs.finish(store, run, "failed", str(failure))
        raise failure from error
    except BaseException as error:
        # Other errors' messages may quote a verse, and members can read this record.
        why = (
            str(error)
            if isinstance(error, BarsmithError)
            else f"It ended with {type(error).__name__}."
        )
        runs.finish(store, run, "failed", why)
        raise
    return runs.finish(
        store, run, "held back" if result.arrays is None else "published", result.detail
    )


def _train(store: Store, run: runs.Run) -> Result:
    if run.model == "labeler":
        from core.retraining import labeler

        return labeler.retrain(store)
    from core.retraining import generator  # Importing torch takes seconds.

    return generator.retrain(store, run)
