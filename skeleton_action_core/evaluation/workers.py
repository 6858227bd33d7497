"""Spreads tasks over processes or over a Dask cluster. Results come in the tasks' order."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from threading import Thread
from typing import TypeVar

from ..errors import InputError, UserError

CONNECT_S = 10
WORKERS_S = 5

Task = TypeVar("Task")
Result = TypeVar("Result")


def on_processes(
    work: Callable[[Task], Result], tasks: Sequence[Task], processes: int
) -> Iterator[Result]:
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), _start_worker)
    try:
        yield from pool.map(work, tasks)
        pool.shutdown()
    except BrokenProcessPool as error:
        raise UserError(
            "a worker was killed, perhaps for lack of memory; try fewer --jobs"
        ) from error
    finally:  # after Ctrl-C, nobody wants to wait for the recordings that are under way
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    """Ctrl-C is the parent's to handle. If the parent is killed, the worker ends too."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def on_cluster(
    work: Callable[[Task], Result], tasks: Sequence[Task], address: str
) -> Iterator[Result]:
    from distributed import Client, KilledWorker

    try:
        client = Client(address, timeout=CONNECT_S)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=WORKERS_S)
        except Exception as error:  # its class differs between releases
            raise InputError(f"the Dask scheduler at {address} has no workers") from error
        try:
            for future in [client.submit(work, task, pure=False) for task in tasks]:
                yield future.result()
        except KilledWorker as error:
            raise UserError(f"the cluster's workers keep dying: {error}") from error
