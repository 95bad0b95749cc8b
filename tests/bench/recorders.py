"""What a profiler spends on one recording and its report. Needs GNU time."""
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

from rounds import Cost, peak_memory, row, run

LEAN = ["-B", "-N", "--no-bpf-event"]
# An orphan notes the recorder's mappings, once its rings are there.
WATCHED = ["sh", "-c", '( (sleep 0.7; cat /proc/$$/smaps > smaps) & ); exec "$@"', "sh"]


@dataclass
class Costs:
    recording: float
    report: Cost
    rings: int
    recorder_memory: int  # With the rings.
    report_memory: int
    size: int


def ring_memory(smaps: str) -> tuple[int, int]:
    """The size of the rings, and how much of that the kernel leaves out of the resident size."""
    rings = re.findall(r"\[perf_event\]\nSize: *(\d+).*?\nRss: *(\d+)", smaps, re.DOTALL)
    return (1024 * sum(int(size) for size, _ in rings),
            1024 * sum(int(size) - int(resident) for size, resident in rings))


def measure(record: list[str], report: list[str], result: Path) -> Costs:
    """@record must take a second or more."""
    recording = run("/usr/bin/time", "-f", "%M", "-o", "peak", *WATCHED, *record).cpu
    rings, uncounted = ring_memory(Path("smaps").read_text())
    if not rings:
        sys.exit(f"{record[0]} had no rings when it was looked at")
    files = list(result.iterdir()) if result.is_dir() else [result]
    size = sum(path.stat().st_size for path in files)
    return Costs(recording, run(*report), rings, 1024 * int(Path("peak").read_text()) + uncounted,
                 peak_memory(*report), size)


def compare(job: str, ours: list[Costs], peer: str, theirs: list[Costs],
            figure: Callable[[Costs], float], show: Callable[[float], str]) -> None:
    row(job, list(map(figure, ours)), peer, list(map(figure, theirs)), show)
