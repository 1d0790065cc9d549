"""What every terminal command starts from."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import click

from bot.settings import Settings, load_settings
from core.audience import Audience
from core.engine import Engine
from core.home import Home


@dataclass
class Context:
    config: Path | None = None

    @cached_property
    def settings(self) -> Settings:
        return load_settings(self.config)

    @cached_property
    def engine(self) -> Engine:
        return Engine(Home(self.settings.home))

    @property
    def audience(self) -> Audience:
        return Audience(profanity=self.settings.terminal_profanity)


def _keep_config(context: click.Context, _: click.Parameter, path: Path | None) -> None:
    if path:
        context.ensure_object(Context).config = path


with_context = click.make_pass_decorator(Context, ensure=True)
config_option = click.option(
    "--config", type=click.Path(exists=True, dir_okay=False, path_type=Path), expose_value=False,
    callback=_keep_config, help="The settings file, if not config.toml.",
)  # fmt: skip
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, one object a line.")
