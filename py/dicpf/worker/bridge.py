"""Runs jobs a step at a time, so that several can be under way and any can be cancelled."""

import json
import traceback
from collections.abc import Callable, Generator, Iterator
from time import perf_counter
from typing import Any

from dicpf.errors import DicpfError

Json = dict[str, Any]
Start = Callable[[str, dict[str, Any], bytes | None], Iterator[Json | None]]
Post = Callable[[str, int, str], None]
TurnTaker = Callable[[Callable[[], None]], Callable[[], None]]

# Seconds of work between two looks at the page's messages.
SLICE = 0.004


class Bridge:
    """Each job sends any number of "update"s, then one of "done", "refused" (a sentence) and "failed".

    `post(kind, number, text)` sends to the page. `turn_taker(callback)` gives a function that has the
    callback called once the messages that are waiting have been handled.
    """

    def __init__(self, start: Start, *, post: Post, turn_taker: TurnTaker) -> None:
        self._start = start
        self._post = post
        self._ask_for_turn = turn_taker(self._take_turn)
        self._turn_is_coming = False
        self._running: dict[int, Generator[Json | None, None, None]] = {}
        self._spent: dict[int, float] = {}  # each job's seconds so far

    def start(self, number: int, job: str, params: dict[str, Any], payload: bytes | None) -> None:
        def steps() -> Generator[Json | None, None, None]:
            yield from self._start(job, params, payload)

        self._running[number], self._spent[number] = steps(), 0.0
        self._work()

    def cancel(self, number: int) -> None:
        if number in self._running:
            self._running.pop(number).close()

    def _take_turn(self) -> None:
        self._turn_is_coming = False
        self._work()

    def _work(self) -> None:
        """For one slice of time, step the job that has had least, so that slow steps hold up no quick job."""
        until = perf_counter() + SLICE
        while self._running:
            number, began = min(self._running, key=self._spent.__getitem__), perf_counter()
            self._step(number)
            self._spent[number] += (now := perf_counter()) - began
            if now >= until:
                break
        self._spent = {number: self._spent[number] for number in self._running}
        if self._running and not self._turn_is_coming:
            self._turn_is_coming = True
            self._ask_for_turn()

    def _step(self, number: int) -> None:
        steps = self._running.pop(number)
        try:
            update = next(steps)
            if update is not None:
                self._post("update", number, json.dumps(update, allow_nan=False, separators=(",", ":")))
        except StopIteration:
            self._post("done", number, "")
        except DicpfError as error:
            self._post("refused", number, str(error))
        except Exception as error:
            traceback.clear_frames(error.__traceback__)  # After a MemoryError, frees the job's arrays.
            self._post("failed", number, traceback.format_exc())
        else:
            self._running[number] = steps
