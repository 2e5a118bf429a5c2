"""Logs on standard error: readable on a terminal, and otherwise a JSON object a line."""

from __future__ import annotations

import contextlib
import logging
import sys

import structlog
from aiohttp.http import HttpProcessingError
from aiohttp.web import RequestPayloadError
from structlog.typing import EventDict, Processor, WrappedLogger


def _escape_controls(logger: WrappedLogger, method: str, event: EventDict) -> EventDict:
    """Users' text must not drive the terminal."""
    for key, value in event.items():
        if key != "exception" and isinstance(value, str) and not value.isprintable():
            event[key] = repr(value)[1:-1]
    return event


class _ClientMistakes(logging.Filter):
    """aiohttp logs malformed HTTP with a traceback that quotes it. It is answered and no more."""

    def filter(self, record: logging.LogRecord) -> bool:
        error = record.exc_info[1] if record.exc_info else None
        return not isinstance(error, (HttpProcessingError, RequestPayloadError, ConnectionError))


def configure_logs(level: str, **on_every_line: object) -> None:
    shared: list[Processor] = [
        lambda logger, method, event: {**event, **on_every_line},
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        # As plain text: a traceback that showed local variables could show a token.
        structlog.processors.format_exc_info,
    ]
    render: list[Processor] = [structlog.processors.JSONRenderer()]
    if sys.stderr.isatty():
        plain = structlog.dev.plain_traceback
        render = [_escape_controls, structlog.dev.ConsoleRenderer(exception_formatter=plain)]
    structlog.configure(
        processors=[*shared, *render],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda *_: _ErrorStream(),
    )
    formatter = structlog.stdlib.ProcessorFormatter(
        foreign_pre_chain=[structlog.stdlib.add_logger_name, *shared],
        processors=[structlog.stdlib.ProcessorFormatter.remove_processors_meta, *render],
    )
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(formatter)
    handler.addFilter(_ClientMistakes())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)


class _ErrorStream:
    """A log that cannot be written, as when its reader has gone, must not end a match."""

    def msg(self, line: str) -> None:
        with contextlib.suppress(OSError):
            # In one write, since a server's workers share the stream.
            print(f"{line}\n", end="", file=sys.stderr, flush=True)

    debug = info = warning = error = exception = critical = msg
