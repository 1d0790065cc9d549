import os

import pytest
from hypothesis import settings

from core.engine import Engine
from core.home import Home

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def _isolated(tmp_path_factory):
    """No test sees the developer's own settings, state or tokens."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("BARSMITH_", "DISCORD_", "GENIUS_")):
                patch.delenv(name)
        patch.setenv("BARSMITH_HOME", str(tmp_path_factory.mktemp("home")))
        patch.chdir(tmp_path_factory.mktemp("cwd"))
        yield


@pytest.fixture(scope="session")
def shipped(tmp_path_factory):
    """An engine with the shipped models, for tests that store nothing."""
    return Engine(Home(tmp_path_factory.mktemp("shipped")))


@pytest.fixture
def engine(tmp_path):
    return Engine(Home(tmp_path / "home"))


@pytest.fixture
def store(engine):
    return engine.store
