"""The threads that do a server's disk work."""

import queue
import threading

from ops.recording import daemon_pool
from ops.recording.daemon_pool import DaemonPool


def test_jobs_beyond_the_limit_wait_and_still_run_after_a_close():
    pool, gate, ran = DaemonPool("test", 2), threading.Event(), queue.SimpleQueue()
    for _ in range(6):
        pool.submit(lambda: gate.wait(10) and ran.put(threading.current_thread()))
    pool.close()
    gate.set()
    threads = {ran.get(timeout=10) for _ in range(6)}
    for thread in threads:
        thread.join(10)
    assert [thread.is_alive() for thread in threads] == [False, False]


def test_an_idle_thread_ends_and_leaves_room_for_another(monkeypatch):
    monkeypatch.setattr(daemon_pool, "MAX_IDLE_S", 0.001)
    pool, ran = DaemonPool("test", 1), queue.SimpleQueue()
    for _ in range(3):
        pool.submit(lambda: ran.put(threading.current_thread()))
        thread = ran.get(timeout=10)
        thread.join(10)
        assert not thread.is_alive()
