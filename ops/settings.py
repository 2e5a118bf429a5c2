"""The server's settings, from its flags and from TICKWOOD_* variables."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from net.limits import Limits

PREFIX = "TICKWOOD_"


class SettingsError(Exception):
    """Its message names each flag or variable at fault."""


class Settings(BaseSettings, Limits):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True)

    host: str = Field(default="127.0.0.1", min_length=1)
    port: int = Field(default=7777, ge=0, le=65535)
    pack: str = Field(default="arena", min_length=1)
    data_dir: Path | None = None
    drain_seconds: float = Field(default=0.0, ge=0)
    snapshot_every_s: float = Field(default=30.0, ge=0.1)
    fsync_every_s: float = Field(default=5.0, ge=0.01)
    max_replay_bytes: int = Field(default=1 << 30, ge=0)
    demo: bool = False
    watch: bool = False
    log_level: Annotated[
        Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)
    ] = "info"


def read_settings(**flags: Any) -> Settings:
    """A flag that is not None wins over its variable."""
    given = {name: value for name, value in flags.items() if value is not None}
    try:
        return Settings(**given)
    except ValidationError as error:
        lines = []
        for problem in error.errors():
            name = str(problem["loc"][0])
            source = f"--{name.replace('_', '-')}" if name in given else PREFIX + name.upper()
            lines.append(f"{source} is {problem['input']!r}: {problem['msg']}")
        raise SettingsError("\n".join(lines)) from None
