"""Spreading a simulation over threads, in parts short enough to show progress."""

import math
import threading
import time

from airparade.evaluation.job import Job, Tally
from airparade.stopping import raise_if_stopped
from airparade.threads import map_on_threads

PART_SECONDS = 0.02
FASTEST_GROWTH = 16  # of a part, over the one before it


def run_on_threads(job: Job, tally: Tally, until: int, threads: int) -> None:
    lock = threading.Lock()
    handed_out = tally.done
    threads = min(threads, until - tally.done)

    def next_part(wished: int) -> tuple[int, int]:
        """Its first game and its size. Parts shrink at the end, so that threads end together."""
        nonlocal handed_out
        with lock:
            first = handed_out
            left = until - first
            share = math.ceil(left / (2 * threads - 1))
            count = min(job.part_size(min(wished, share)), left)
            handed_out += count
        return first, count

    def work(_thread: int) -> None:
        first, count = next_part(1)
        while count:
            started = time.perf_counter()
            part = job.play(first, count, tally)
            growth = PART_SECONDS / max(time.perf_counter() - started, 1e-9)
            with lock:
                raise_if_stopped()
                tally.add(part)
            first, count = next_part(max(1, int(count * min(growth, FASTEST_GROWTH))))

    map_on_threads(work, range(threads), threads)
