"""How every benchmark measures: contenders take turns, and a figure is a median with its range."""
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Sequence, TypeVar

T = TypeVar("T")
SKIP = 77


@dataclass
class Cost:
    wall: float  # Seconds.
    cpu: float  # Seconds, with the children that it waited for.


def run(*command: object, **options: Any) -> Cost:
    """Run a command that must succeed, without its output."""
    quiet: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    started = time.perf_counter()
    child = subprocess.Popen([str(word) for word in command], **quiet | options)
    _, child.returncode, usage = os.wait4(child.pid, 0)
    if child.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed")
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime)


def peak_memory(*command: object, **options: Any) -> int:
    """In bytes, from GNU time: a child of Python's would start at Python's own size."""
    with tempfile.NamedTemporaryFile() as result:
        run("/usr/bin/time", "-f", "%M", "-o", result.name, *command, **options)
        return 1024 * int(Path(result.name).read_text().split()[-1])


def interleave(rounds: int, *contenders: Callable[[], T]) -> list[list[T]]:
    """Each contender's results. Every round runs them all, and starts with the next one."""
    results: list[list[T]] = [[] for _ in contenders]
    for first in range(rounds):
        for turn in range(first, first + len(contenders)):
            results[turn % len(contenders)].append(contenders[turn % len(contenders)]())
    return results


def seconds(value: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3), ("us", 1e-6)):
        if value >= size:
            return f"{value / size:.3g} {unit}"
    return f"{value * 1e9:.3g} ns"


def megabytes(value: float) -> str:
    return f"{value / 1e6:.3g} MB"


def plain(value: float) -> str:
    return f"{value:.3g}" if value < 1000 else f"{value:,.0f}"


def spread(values: Sequence[float], show: Callable[[float], str] = plain) -> str:
    return f"{show(statistics.median(values))} ({show(min(values))} to {show(max(values))})"


def row(job: str, ours: Sequence[float], peer: str = "", theirs: Sequence[float] = (),
        show: Callable[[float], str] = seconds) -> None:
    """Print our figure, and how many times it goes into the peer's, round by round."""
    ratios = [their / our for our, their in zip(ours, theirs) if our]
    versus = f"{peer} {show(statistics.median(theirs))}: {spread(ratios)} times" if ratios else ""
    print(f"  {job:54} {spread(ours, show):32} {versus}".rstrip(), flush=True)
