"""Runs the library's operations on a worker thread, so that the caller's thread stays free for Ctrl-C."""

from __future__ import annotations

import os
import sys
import threading
import warnings
from collections.abc import Callable
from concurrent import futures
from typing import Any, TypeVar

from tqdm.auto import tqdm

from . import _native
from ._arguments import choice

Value = TypeVar("Value")
POLL_S = 0.1
QUIET_S = 1.0
"""By default, work that ends within this time shows no bar."""


class InputWarning(UserWarning):
    """Something in the inputs that was guessed, left out, or looks wrong."""


class _Workers(threading.local):
    """Holds a worker for each calling thread. It is kept, since GDAL and OpenMP set up each new thread."""

    pool: futures.ThreadPoolExecutor | None = None
    process = 0

    def submit(self, work: Callable[[], Value]) -> futures.Future[Value]:
        # A forked process has none of its parent's threads.
        if self.pool is None or self.process != os.getpid():
            self.pool, self.process = futures.ThreadPoolExecutor(1, "burnscape"), os.getpid()
        return self.pool.submit(work)


_workers = _Workers()


def _callers_level() -> int:
    """Return the `stacklevel` of the first frame outside this package."""
    frame, level = sys._getframe(1), 1
    while frame.f_back is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    return level


class Session:
    """The processors and memory on which operations run, one at a time."""

    def __init__(self, threads: int | None, memory: str | None, backend: str, progress: bool | None) -> None:
        if threads is not None and not 1 <= threads <= 1024:
            raise _native.InputError(f"threads is {threads}; use 1 to 1024")
        chosen = choice(_native.Backend.__members__, "backend", backend)
        self.native = _native.Session(threads or 0, str(memory or ""), chosen)
        self._progress = progress
        self._busy = threading.Lock()

    def do(self, work: Callable[[], Value], deadline: str | None = None) -> Value:
        """Return `work()`, and raise its warnings and its error in the calling thread."""
        with self._busy:
            self.native.restart(str(deadline or ""))
            future = _workers.submit(work)
            try:
                self._watch(future)
            finally:
                self._finish(future)
                messages = self.native.take_warnings()
        for message in messages:
            warnings.warn(message.decode(errors="replace"), InputWarning, stacklevel=_callers_level())
        return future.result()

    def _finish(self, future: futures.Future[Any]) -> None:
        """Stop any work that is left, and wait for it, through further interrupts too."""
        while not future.done():
            try:
                self.native.stop()
                futures.wait([future])
            except KeyboardInterrupt:
                continue

    def _watch(self, future: futures.Future[Any]) -> None:
        if not self._progress and futures.wait([future], QUIET_S).done:
            return
        # By default a bar is shown on a terminal and in a notebook, but not in a log.
        is_watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        is_shown = is_watched if self._progress is None else self._progress
        style = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}"
        with tqdm(desc="burnscape", total=1.0, leave=False, disable=not is_shown, bar_format=style) as bar:
            while not futures.wait([future], POLL_S).done:
                description, done = self.native.progress()
                bar.n = min(done, 1.0)
                bar.set_description_str(description)
