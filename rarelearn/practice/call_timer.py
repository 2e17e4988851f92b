"""Interrupt a call that takes too long. Unlike SIGALRM, this works on Windows."""

import _thread
import contextlib
import math
import signal
import threading
import time
from collections.abc import Iterator
from typing import Self, override

# Part of the stored format: answer records identify a timeout by this text alone. Never reword it.
TIMEOUT_MESSAGE = "it was stopped"
_POLL_INTERVAL_SECONDS = 0.05


class CallTimer(contextlib.ExitStack):
    """A context in which `limit_call` enforces `timeout`, in seconds. All calls share a thread.

    It does nothing if `timeout` is None, or outside the main thread.
    """

    def __init__(self, timeout: float | None) -> None:
        super().__init__()
        self._timeout = timeout or math.inf
        self._deadline = math.inf
        self._has_expired = False
        self._lock = threading.Lock()
        self._is_closed = threading.Event()

    @override
    def __enter__(self) -> Self:
        if self._timeout < math.inf and threading.current_thread() is threading.main_thread():
            # A background job ignores SIGINT, so install the default handler.
            previous_handler = signal.signal(signal.SIGINT, signal.default_int_handler)
            self.callback(signal.signal, signal.SIGINT, previous_handler)
            watchdog = threading.Thread(target=self._watch_deadline, daemon=True)
            watchdog.start()
            self.callback(watchdog.join)
            self.callback(self._is_closed.set)
        return self

    def _watch_deadline(self) -> None:
        while not self._is_closed.wait(_POLL_INTERVAL_SECONDS):
            with self._lock:
                if time.monotonic() > self._deadline:
                    self._deadline, self._has_expired = math.inf, True
                    _thread.interrupt_main()

    @contextlib.contextmanager
    def limit_call(self) -> Iterator[None]:
        """Raise TimeoutError if the body is still running after the timeout."""
        self._has_expired = False
        try:
            try:
                self._deadline = time.monotonic() + self._timeout
                yield
            finally:
                with self._lock:
                    self._deadline = math.inf
        except KeyboardInterrupt as interrupt:
            if not self._has_expired:
                raise  # the learner interrupted the kernel
            raise TimeoutError(TIMEOUT_MESSAGE) from interrupt
