"""Spreading a simulation over threads, in parts short enough for Ctrl-C to be heard."""

import threading
import time

from airparade.evaluation.job import Job, Tally

PART_SECONDS = 0.02


def run_on_threads(job: Job, tally: Tally, threads: int) -> None:
    lock = threading.Lock()
    stop = threading.Event()
    failures: list[BaseException] = []
    handed_out = 0
    threads = min(threads, tally.games)

    def work() -> None:
        nonlocal handed_out
        size = 1
        while not stop.is_set():
            with lock:
                # Parts shrink towards the end, so that the threads finish together.
                left = tally.games - handed_out
                share = -(-left // (2 * threads - 1))
                first = handed_out
                count = min(job.part_size(min(size, share)), left)
                handed_out += count
            if not count:
                return
            started = time.perf_counter()
            part = job.play(first, count, stop.is_set, tally)
            pace = PART_SECONDS / max(time.perf_counter() - started, 1e-9)
            size = max(1, int(count * min(pace, 16)))
            with lock:
                if not stop.is_set():
                    tally.add(part)

    def help_out() -> None:
        try:
            work()
        except BaseException as error:
            failures.append(error)
            stop.set()

    helpers = []
    try:
        for _ in range(threads - 1):
            helper = threading.Thread(target=help_out, daemon=True)
            helper.start()
            helpers.append(helper)
        work()
        for helper in helpers:
            helper.join()
    finally:
        stop.set()
        for helper in helpers:
            helper.join()
    if failures:
        raise failures[0]
