"""pmud, pmureport and pmucount beside perf. Needs root, perf, GNU time and gcc.

Both loads are sampled system-wide without stacks, on the CPU clock every 100 microseconds. The
arguments are the seconds for each recording and the rounds; the defaults are 10 and 5.
"""
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Iterator

from rounds import SKIP, Cost, interleave, megabytes, plain, row, run
from support import BUILD, SOURCE, program

LEAN = ["-B", "-N", "--no-bpf-event"]
WORKLOAD = str(BUILD / "tests" / "profiler" / "workload")
SOURCES = sorted(map(str, (SOURCE / "lib").glob("*.c")))
COMPILE = ["sh", "-ec", 'while :; do for f; do gcc -O2 -I"$0" -c "$f" -o /dev/null; done; done',
           str(SOURCE / "lib" / "include"), *SOURCES]


@dataclass
class Recording:
    cpu: float
    memory: int
    size: int
    report: Cost
    samples: int
    lost: int


def run_measured(*command: str) -> tuple[float, int]:
    """CPU time and peak memory. A child of Python would start with Python's own peak."""
    cost = run("/usr/bin/time", "-f", "%M", "-o", "peak", *command)
    return cost.cpu, 1024 * int(Path("peak").read_text())


def record_ours(seconds: str) -> Recording:
    shutil.rmtree("store", ignore_errors=True)
    costs = run_measured(program("pmud"), "-s", "-e", "CPU_CLOCK:100000", "-d", "store",
                         "--duration", seconds)
    size = sum(path.stat().st_size for path in Path("store").iterdir())
    report = [program("pmureport"), "-d", "store"]
    totals = json.loads(subprocess.check_output([*report, "--json"], stderr=subprocess.DEVNULL))
    return Recording(*costs, size, run(*report), totals["samples"], totals["lost"])


def record_perf(seconds: str, *options: str) -> Recording:
    costs = run_measured("perf", "record", "-a", "-e", "cpu-clock", "-c", "100000", *LEAN, *options,
                         "-o", "data", "sleep", seconds)
    text = subprocess.check_output(["perf", "report", "-i", "data", "--stats"], text=True)

    # The last figures are those of the event itself.
    counts = dict(re.findall(r"(\w+) events:\s*(\d+)", text))
    return Recording(*costs, os.path.getsize("data"),
                     run("perf", "report", "-i", "data", "--stdio", "--sort", "dso,symbol"),
                     int(counts["SAMPLE"]), int(counts.get("LOST_SAMPLES", 0)))


@contextmanager
def load(*commands: list[str]) -> Iterator[None]:
    children = [subprocess.Popen(command, start_new_session=True) for command in commands]
    try:
        yield
        if any(child.poll() is not None for child in children):
            sys.exit("the load ended early")
    finally:
        for child in (child for child in children if child.poll() is None):
            os.killpg(child.pid, signal.SIGKILL)
            child.wait()


def compare_load(name: str, seconds: str, rounds: int, *commands: list[str]) -> None:
    with load(*commands):
        ours, lean, packed = interleave(rounds, partial(record_ours, seconds),
                                        partial(record_perf, seconds),
                                        partial(record_perf, seconds, "-z"))
        tenths = [record_ours(str(float(seconds) / 10)) for _ in range(rounds)]
    row(f"{name}: report of a tenth of the samples", [r.report.wall for r in tenths],
        "all", [r.report.wall for r in ours])
    row(f"{name}: CPU to record", [r.cpu for r in ours], "lean perf", [r.cpu for r in lean])
    row(f"{name}: report", [r.report.wall for r in ours], "perf", [r.report.wall for r in lean])
    row(f"{name}: CPU to record and report", [r.cpu + r.report.cpu for r in ours],
        "lean perf", [r.cpu + r.report.cpu for r in lean])
    row(f"{name}: peak memory", [r.memory for r in ours],
        "lean perf", [r.memory for r in lean], megabytes)
    row(f"{name}: file", [r.size for r in ours], "perf -z", [r.size for r in packed], megabytes)
    row(f"{name}: samples", [r.samples for r in ours], "perf", [r.samples for r in lean], plain)
    row(f"{name}: lost", [r.lost for r in ours], "perf", [r.lost for r in lean], plain)


def compare_short(job: str, ours: list[str], theirs: list[str]) -> None:
    def wall(command: list[str]) -> float:
        shutil.rmtree("store", ignore_errors=True)
        return run(*command, "true").wall

    mine, peer = interleave(15, partial(wall, ours), partial(wall, theirs))
    row(job, mine, "perf", peer)


def short_commands() -> None:
    ours = [program("pmud"), "-d", "store"]
    theirs = ["perf", "record", *LEAN, "-o", "data"]
    compare_short("record true", ours, theirs)
    compare_short("record true, with stacks", [*ours, "-g"], [*theirs, "--call-graph", "dwarf"])
    compare_short("count true", [program("pmucount"), "-e", "TASK_CLOCK,PAGE_FAULTS"],
                  ["perf", "stat", "-e", "task-clock,page-faults"])


def main() -> int:
    if os.geteuid() or not all(map(shutil.which, ("perf", "time", "gcc"))):
        print("skipped: it needs root, perf, GNU time and gcc")
        return SKIP
    seconds = sys.argv[1] if len(sys.argv) > 1 else "10"
    rounds = int(sys.argv[2]) if len(sys.argv) > 2 else 5
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["PERF_BUILDID_DIR"] = os.environ["HOME"] = folder
        short_commands()
        compare_load("steady", seconds, rounds, [WORKLOAD, "steady", "100000000"])
        compare_load("build", seconds, rounds, COMPILE, COMPILE)
    return 0


if __name__ == "__main__":
    sys.exit(main())
