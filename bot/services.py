"""What every command needs. It outlives any one connection to Discord."""

from bot.lanes import Lanes
from bot.metrics import Metrics
from bot.schedule import due_at
from bot.settings import Settings
from core.engine import Engine
from core.home import Home, ModelName


class Services:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.engine = Engine(Home(settings.home))
        self.store = self.engine.store
        self.lanes = Lanes()
        self.metrics = Metrics(self.lanes)

    def due_at(self, model: ModelName) -> float | None:
        return due_at(self.engine, self.settings, model)
