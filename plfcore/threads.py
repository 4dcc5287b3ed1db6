"""Using a few cores within one process, for work in which Arrow and NumPy let go of the interpreter."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import pyarrow as pa

T = TypeVar("T")
R = TypeVar("R")

#: Each thread holds one more result in memory.
_MOST_THREADS = 4


def in_threads(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """As `map`, but a few items ahead of its reader. Arrow counts one core in a Spark task, which so starts none."""
    threads = min(pa.cpu_count(), _MOST_THREADS)
    if threads == 1:
        yield from map(function, items)
        return
    with ThreadPoolExecutor(threads) as pool:
        ahead: deque[Future[R]] = deque()
        for item in items:
            ahead.append(pool.submit(function, item))
            if len(ahead) > threads:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()
