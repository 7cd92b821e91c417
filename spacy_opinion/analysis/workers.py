"""Running calls on this machine's cores, or on a Dask cluster."""

import gc
import signal
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, Future, wait
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

import loky

from ..errors import OpinionError, needing

_Key = TypeVar("_Key")

_QUEUED = 2  # calls for each worker, so that none waits and little input is held
_IDLE_SECONDS = 60  # after which a worker ends, should this process be killed
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"), "1")
RESUME = "Run the same command again to go on from where it stopped."


@dataclass(frozen=True)
class Workers:
    executor: Executor
    count: Callable[[], int]  # a cluster grows and shrinks

    def map(
        self,
        calls: Iterable[tuple[_Key, tuple[Any, ...]]],
        there: Callable[..., Any],
        here: Callable[..., Any] | None,
    ) -> Iterator[tuple[_Key, Any]]:
        """Each key with its arguments' result, in any order. `here` runs while all are busy."""
        running: dict[Future[Any], _Key] = {}

        def collect(timeout: float | None) -> Iterator[tuple[_Key, Any]]:
            for future in wait(running, timeout, FIRST_COMPLETED).done:
                yield running.pop(future), future.result()

        for key, arguments in calls:
            is_full = len(running) >= _QUEUED * self.count()
            if is_full and here:
                yield key, here(*arguments)
            else:
                running[self.executor.submit(there, *arguments)] = key
            yield from collect(None if is_full and not here else 0)
        while running:
            yield from collect(None)


def start_workers(n_processes: int, scheduler: str | None) -> AbstractContextManager[Workers]:
    return _join_cluster(scheduler) if scheduler else _start_processes(n_processes)


@contextmanager
def _start_processes(count: int) -> Iterator[Workers]:
    if not count:
        yield Workers(Executor(), lambda: 0)
        return
    # Unlike multiprocessing, loky neither forks polars' threads nor runs the user's script again.
    pool = loky.ProcessPoolExecutor(
        count, timeout=_IDLE_SECONDS, initializer=_prepare_process, env=_ONE_THREAD
    )
    try:
        yield Workers(pool, lambda: count)
    except loky.BrokenProcessPool:
        raise OpinionError(
            f"A worker process ended, perhaps for lack of memory, which --jobs lowers. {RESUME}"
        ) from None
    finally:
        pool.shutdown(kill_workers=True)


def _prepare_process() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process answers Ctrl-C
    gc.freeze()


@contextmanager
def _join_cluster(scheduler: str) -> Iterator[Workers]:
    with needing("dask", "--scheduler"):
        from distributed import Client, KilledWorker
    try:
        client = Client(scheduler, set_as_default=False)
    except (OSError, ValueError) as error:
        raise OpinionError(f"Cannot reach a Dask scheduler at {scheduler}: {error}") from None
    with client:
        try:
            yield Workers(client.get_executor(pure=False), lambda: sum(client.nthreads().values()))
        except (KilledWorker, CancelledError) as error:
            raise OpinionError(f"The cluster gave up on a batch: {error!r}. {RESUME}") from None
