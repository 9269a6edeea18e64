"""Spreading a simulation over a Dask cluster. Dask replays the parts of a worker that dies."""

import contextlib
from itertools import islice
from typing import Any

from airparade.errors import AirParadeError, quoted, require
from airparade.evaluation.job import Job, Tally

PARTS_PER_THREAD = 16
MOST_IN_PART = 200_000
MOST_RECORDS_IN_PART = 5_000
CONNECT_SECONDS = 10


def run_on_cluster(job: Job, tally: Tally, until: int, client: Any) -> None:
    distributed = require("distributed", "dask")
    with contextlib.ExitStack() as stack:
        if isinstance(client, str):
            try:
                client = stack.enter_context(
                    distributed.Client(client, timeout=CONNECT_SECONDS, set_as_default=False)
                )
            except (OSError, ValueError) as error:
                raise AirParadeError(
                    f"cannot reach a Dask scheduler at {quoted(client)}: {error}"
                ) from error
        elif not isinstance(client, distributed.Client):
            raise TypeError(
                f"client must be a Dask client or an address, not {type(client).__name__}"
            )
        threads = max(sum(client.nthreads().values()), 1)
        most = MOST_RECORDS_IN_PART if job.labels else MOST_IN_PART
        left = until - tally.done
        size = job.part_size(max(1, min(left // (threads * PARTS_PER_THREAD), most)))
        waiting = (
            client.submit(job.play, first, min(size, until - first), pure=False)
            for first in range(tally.done, until, size)
        )
        # Only a few parts are in flight, so that neither side holds the whole run.
        running = distributed.as_completed(list(islice(waiting, 4 * threads)), loop=client.loop)
        stack.callback(running.clear)
        for future in running:
            tally.add(future.result())
            running.update(list(islice(waiting, 1)))
