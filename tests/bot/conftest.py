import pytest
import pytest_asyncio
from filelock import FileLock

from tests.fake_discord import FakeDiscord
from tests.launching import launch


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def discord(tmp_path_factory):
    """The real bot process on a loopback Discord, shared by a module's tests. It never retrains."""
    async with FakeDiscord(quiet=0.03) as fake:
        fake.home = tmp_path_factory.mktemp("bot")
        with FileLock(fake.home / "training.lock"):
            await launch(fake, fake.home)
            yield fake
            assert await fake.stop() == 0


@pytest.fixture
async def fake():
    async with FakeDiscord(quiet=0.03) as fake:
        yield fake
