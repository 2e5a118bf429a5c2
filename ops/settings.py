"""The server's settings, from its flags and from TICKWOOD_* variables."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import SplitResult, urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from net.limits import Limits

PREFIX = "TICKWOOD_"
# Never quoted in a message. A URL may hold a password.
_UNSHOWN = ("api_key", "result_secret", "result_url", "public_url", "drain_to")


class SettingsError(Exception):
    """Its message names each flag or variable at fault."""


def is_secret(text: str) -> bool:
    """Whether it can stand in a header as a bearer token."""
    return bool(text) and text.isascii() and text.isprintable() and " " not in text


def _secret(text: str) -> str:
    if not is_secret(text.strip()):
        raise ValueError("it must be printable ASCII, with no spaces")
    return text.strip()


def _url_parts(url: str, schemes: tuple[str, ...]) -> SplitResult:
    try:
        parts = urlsplit(url)
        if parts.scheme in schemes and parts.hostname and parts.port != 0 and is_secret(url):
            return parts
    except ValueError:
        pass
    raise ValueError("it must be an ASCII address such as https://game.example:8443/path")


def _result_url(url: str) -> str:
    _url_parts(url, ("http", "https"))
    return url


def _public_url(url: str) -> str:
    parts = _url_parts(url, ("http", "https", "ws", "wss"))
    if parts.username is not None or parts.query or parts.fragment:
        raise ValueError("it must have no user, query or fragment")
    return f"{parts.scheme.replace('ws', 'http')}://{parts.netloc}{parts.path.rstrip('/')}"


_Secret = Annotated[str, AfterValidator(_secret)]


class Settings(BaseSettings, Limits):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True)

    host: str = Field(default="127.0.0.1", min_length=1)
    port: int = Field(default=7777, ge=0, le=65535)
    pack: str = Field(default="arena", min_length=1)
    data_dir: Path | None = None
    drain_seconds: float = Field(default=0.0, ge=0)
    snapshot_every_s: float = Field(default=30.0, ge=0.1, le=300)
    fsync_every_s: float = Field(default=5.0, ge=0.01)
    max_replay_bytes: int = Field(default=1 << 30, ge=0)
    api_key: _Secret | None = Field(default=None, repr=False)
    public_url: Annotated[str, AfterValidator(_public_url)] | None = None
    tls_cert: Path | None = None
    tls_key: Path | None = None
    result_url: Annotated[str, AfterValidator(_result_url)] | None = Field(default=None, repr=False)
    result_secret: _Secret | None = Field(default=None, repr=False)
    max_results: int = Field(default=10_000, ge=1, le=10**9)
    workers: int = Field(default=1, ge=1, le=256)
    drain_to: Annotated[str, AfterValidator(_public_url)] | None = None
    agones: bool = False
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
            value = "wrong" if name in _UNSHOWN else repr(problem["input"])
            lines.append(f"{source} is {value}: {problem['msg'].removeprefix('Value error, ')}")
        raise SettingsError("\n".join(lines)) from None
