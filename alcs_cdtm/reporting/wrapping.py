"""Breaking text into lines, and a sequence into parts, that fit a given room."""

import re
from collections.abc import Callable, Iterator, Sequence

Measure = Callable[[str], float]


def wrap(text: str, width: float, measure: Measure) -> list[str]:
    """Break at spaces, then after punctuation, and only then inside a word."""
    if measure(text) <= width:
        return [text]
    lines = [""]
    for piece in _pieces(text, width, measure):
        if lines[-1] and measure((lines[-1] + piece).rstrip(" ")) > width:
            lines.append("")
        lines[-1] += piece
    return [line.strip(" ") for line in lines]


def _pieces(text: str, width: float, measure: Measure) -> Iterator[str]:
    for word in re.findall(r"[^ ]+ *", text):
        if measure(word.rstrip(" ")) <= width:
            yield word
            continue
        for part in re.split(r"(?<=[-_/=,:+])(?=[^ ])|(?<=[a-z])(?=[A-Z])", word):
            yield from [part] if measure(part.rstrip(" ")) <= width else re.findall(". *", part)


def even_runs(sizes: Sequence[float], room: float) -> list[range]:
    """Cut the places into the fewest runs that fit `room`, as even in size as can be."""
    runs = _greedy_runs(sizes, room)
    if len(runs) == 1:
        return runs
    too_small = 0.0
    for _ in range(12):  # bisect for the least room that needs no more runs
        middle = (too_small + room) / 2
        if len(tighter := _greedy_runs(sizes, middle)) > len(runs):
            too_small = middle
        else:
            runs, room = tighter, middle
    return runs


def _greedy_runs(sizes: Sequence[float], room: float) -> list[range]:
    starts, used = [0], 0.0
    for place, size in enumerate(sizes):
        if used and used + size > room:
            starts.append(place)
            used = 0
        used += size
    return [range(*ends) for ends in zip(starts, [*starts[1:], len(sizes)], strict=True)]
