"""When each model is next retrained."""

from bot.settings import Settings
from core.corpus import runs
from core.engine import Engine
from core.home import ModelName


def due_at(engine: Engine, settings: Settings, model: ModelName) -> float | None:
    """In Unix time; None if there is nothing new, or that model is not on a schedule."""
    minutes = (
        settings.retrain_minutes if model == "labeler" else settings.generator_retrain_hours * 60
    )
    return (
        runs.due_at(engine.store, model, minutes * 60, serving=engine.is_retrained(model))
        if minutes
        else None
    )
