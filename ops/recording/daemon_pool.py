"""Runs jobs on a pool of daemon threads, which grows and shrinks with the work."""

from __future__ import annotations

import asyncio
import queue
import threading
from collections import deque
from collections.abc import Callable
from typing import Any, TypeVar, final

MAX_IDLE_S = 5.0

_Job = Callable[[], None]
_Inbox = queue.SimpleQueue[_Job | None]


T = TypeVar("T")


@final
class _Call:
    """Runs a job on a thread, and settles the job's future on the loop."""

    def __init__(self, job: Callable[[], object], loop: asyncio.AbstractEventLoop) -> None:
        self.future: asyncio.Future[Any] = loop.create_future()
        self._job = job
        self._loop = loop

    def run(self) -> None:
        try:
            self._report(self._job(), None)
        except Exception as error:
            self._report(None, error)

    def _report(self, result: object, error: Exception | None) -> None:
        try:
            self._loop.call_soon_threadsafe(self._settle, result, error)
        except RuntimeError:
            return  # the loop was closed while the job hung

    def _settle(self, result: object, error: Exception | None) -> None:
        if self.future.cancelled():
            return
        if error is None:
            self.future.set_result(result)
        else:
            self.future.set_exception(error)


@final
class DaemonPool:
    """Gives each job to the thread that finished last, whose stack is likeliest to be in cache.

    The threads are daemons, unlike an executor's, so that a job which hangs cannot block the exit.
    """

    def __init__(self, name: str, max_threads: int) -> None:
        self._name = name
        self._spare_threads = max_threads
        self._lock = threading.Lock()
        self._idle: list[_Inbox] = []
        self._waiting: deque[_Job] = deque()
        self._is_closed = False

    def run(self, job: Callable[[], T], loop: asyncio.AbstractEventLoop) -> asyncio.Future[T]:
        """Run a job on a thread, and return a future of `loop` for its outcome."""
        call = _Call(job, loop)
        self.submit(call.run)
        return call.future

    def submit(self, job: _Job) -> None:
        """Run a job, which must not raise, as soon as a thread is free."""
        with self._lock:
            if self._idle:
                self._idle.pop().put(job)
            elif self._spare_threads > 0:
                inbox = _Inbox()
                inbox.put(job)
                threading.Thread(None, self._work, self._name, [inbox], daemon=True).start()
                self._spare_threads -= 1
            else:
                self._waiting.append(job)

    def close(self) -> None:
        """End each thread once no job is left for it."""
        with self._lock:
            self._is_closed = True
            while self._idle:
                self._dismiss(self._idle.pop())

    def _dismiss(self, inbox: _Inbox) -> None:
        self._spare_threads += 1
        inbox.put(None)

    def _work(self, inbox: _Inbox) -> None:
        while (job := self._next_job(inbox)) is not None:
            job()
            del job  # or an idle thread would keep what the job refers to
            with self._lock:
                if self._waiting:
                    inbox.put(self._waiting.popleft())
                elif self._is_closed:
                    self._dismiss(inbox)
                else:
                    self._idle.append(inbox)

    def _next_job(self, inbox: _Inbox) -> _Job | None:
        try:
            return inbox.get(timeout=MAX_IDLE_S)
        except queue.Empty:
            with self._lock:
                if inbox in self._idle:  # or else a job has just come
                    self._idle.remove(inbox)
                    self._dismiss(inbox)
            return inbox.get()
