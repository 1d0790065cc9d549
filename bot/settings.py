"""Settings: config.toml, overridden by BARSMITH_* variables. config.example.toml explains each."""

import os
import tomllib
from pathlib import Path
from typing import Annotated, Any

from platformdirs import user_data_path
from pydantic import AfterValidator, Field, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from core.errors import InputError
from core.text.files import decode

Folder = Annotated[Path, AfterValidator(lambda path: path.expanduser().resolve())]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="BARSMITH_",
        env_ignore_empty=True,
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
    )

    home: Folder = user_data_path("barsmith", appauthor=False)
    contributions: bool = True
    terminal_profanity: bool = False
    contact: str = Field("", max_length=300)
    privacy_url: str = Field("", pattern=r"^(https?://\S{1,300})?$")
    retrain_minutes: float = Field(60, gt=0)
    generator_retrain_hours: float = Field(0, ge=0)
    http_host: str = "127.0.0.1"
    http_port: int = Field(8080, ge=0, le=65535)
    sharding: bool = False

    @classmethod
    def settings_customise_sources(cls, settings_cls: Any, *_: Any, **sources: Any) -> Any:
        return sources["env_settings"], sources["init_settings"]


def load_settings(config: Path | None = None) -> Settings:
    """Without `config`, a config.toml in the working folder or else in the state folder."""
    home = Path(os.environ.get("BARSMITH_HOME") or Settings.model_fields["home"].default)
    usual = (Path("config.toml"), home.expanduser() / "config.toml")
    path = config or next((place for place in usual if place.is_file()), None)
    try:
        values = tomllib.loads(decode(path.read_bytes(), str(path))) if path else {}
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f"{path} is not valid TOML ({error}); compare it with config.example.toml."
        ) from None
    if unknown := sorted(values.keys() - Settings.model_fields.keys()):
        known = ", ".join(Settings.model_fields)
        cure = (
            "the token belongs in DISCORD_TOKEN"
            if "token" in unknown[0]
            else f"the settings are {known}"
        )
        raise InputError(f"{path} has the unknown setting `{unknown[0]}`; {cure}.")
    try:
        return Settings(**values)
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][0])
        variable = f"BARSMITH_{name.upper()}"
        source = variable if os.environ.get(variable) else path
        raise InputError(f"Correct `{name}` in {source}: {problem['msg'].lower()}.") from None
