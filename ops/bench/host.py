"""A lobby with a data folder and no sockets, whose ticks a benchmark runs by hand."""

from __future__ import annotations

import asyncio
from pathlib import Path

from prometheus_client import CollectorRegistry

from content.bundle import Bundle
from net.rooms.lobby import Lobby
from net.rooms.ticker import Ticker
from ops.metrics import PrometheusMetrics
from ops.recording.folder import DataFolder
from ops.recording.metrics import RecordingMetrics
from ops.recording.store import Store
from ops.settings import Settings
from sim import Pack


class Host:
    def __init__(self, pack: Pack, bundle: Bundle, path: Path) -> None:
        settings = Settings.model_construct()
        metrics = PrometheusMetrics(pack)
        self.ticker = Ticker(asyncio.get_running_loop(), metrics, 0.0)
        self.lobby = Lobby(pack, limits=settings, metrics=metrics, ticker=self.ticker)
        self.folder = DataFolder(path, 0)
        recording = RecordingMetrics(CollectorRegistry())
        self.lobby.recorder = self.store = Store(self.lobby, self.folder, settings, recording)
        self.store.bundle = bundle
        self.lobby.pack_hash = bundle.hash

    async def close(self) -> None:
        self.lobby.shut_down()
        await self.store.close()
        self.folder.close()
