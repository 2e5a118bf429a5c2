"""Runs jobs on a pool of daemon threads, which grows and shrinks with the work."""

from __future__ import annotations

import queue
import threading
from collections import deque
from collections.abc import Callable

MAX_IDLE_S = 5.0

_Job = Callable[[], None]
_Inbox = queue.SimpleQueue[_Job | None]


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
