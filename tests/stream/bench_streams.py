"""Loading perf.data and reporting on it, beside perf; and how the time grows with the input."""
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Callable

from made import CODE, KERNEL, Board
from rounds import SKIP, Cost, interleave, megabytes, peak_memory, row, run
from support import SOURCE, program

ROUNDS = 5
COMPILE = (f"for file in {SOURCE}/tools/pmureport/[a-h]*.c; do cc -O2 -w -S -o /dev/null "
           f"-D_GNU_SOURCE -I{SOURCE}/lib/base -I{SOURCE}/tools/profiling $file; done; "
           f"gzip -c {sys.executable} $(command -v perf)")
PYTHON = "import json\nfor _ in range({}): json.loads(json.dumps([[n] for n in range(9999)]))"


def record(data: Path, *options: object) -> None:
    run("perf", "record", "--no-bpf-event", "-e", "cpu-clock", "-o", data, *options)


def load(data: Path, *report: str) -> Cost:
    store = data.with_name("store")
    shutil.rmtree(store, ignore_errors=True)
    first = run(program("pmud"), "-d", store, "--from", data)
    second = run(program("pmureport"), "-d", store, *report)
    return Cost(first.wall + second.wall, first.cpu + second.cpu)


def compare(job: str, data: Path, report: list[str], peer: list[str]) -> None:
    ours, theirs = interleave(ROUNDS, lambda: load(data, *report),
                              lambda: run("perf", *peer, "-i", data))
    job = f"{job}, {megabytes(data.stat().st_size)}"
    name = " ".join(["perf", *peer])
    row(job, [cost.wall for cost in ours], name, [cost.wall for cost in theirs])
    row("  CPU time", [cost.cpu for cost in ours], name, [cost.cpu for cost in theirs])


def grow(folder: Path, data: Path) -> None:
    """A pipe's records, given again and again."""
    stream = data.read_bytes()
    start = 16
    while int.from_bytes(stream[start:start + 4], sys.byteorder) != 9:
        start += int.from_bytes(stream[start + 6:start + 8], sys.byteorder)
    for times in (1, 4, 16, 64):
        longer = folder / "longer.data"
        longer.write_bytes(stream[:start] + stream[start:] * times)
        size = longer.stat().st_size
        row(f"CPU time for each MB of {megabytes(size)}",
            [load(longer).cpu * 1e6 / size for _ in range(3)])
        row("  memory", [peak_memory(program("pmud"), "-d", folder / "store", "--from", longer)],
            show=megabytes)


def strain(folder: Path) -> None:
    """Streams that no perf writes, made to cost as much as they can."""
    board = Board()
    kinds: dict[str, Callable[[int], bytes]] = {
        "a commit for each thread": lambda n: board.fork(n + 8, 7) + board.sample(CODE, n * 10**9),
        "mappings in reverse": lambda n: board.mmap(n // 60000 + 7, f"/{n}", 1, 2**32 - (n << 13)),
        "kernel names one by one": lambda n: (board.ksymbol(2**32 - 16 * n, 16, f"f{n}")
                                              + board.sample(2**32 - 16 * n, mode=KERNEL)),
    }
    for name, make in kinds.items():
        for count in (50000, 200000):
            data = folder / "made.data"
            data.write_bytes(board.pipe(board.start(), *map(make, range(1, count))))
            row(f"CPU time for each MB: {name}, {count}",
                [load(data).cpu * 1e6 / data.stat().st_size for _ in range(3)])


def main(folder: Path) -> None:
    data = folder / "perf.data"
    os.environ["HOME"] = str(folder)  # perf keeps copies of what it samples there.
    for name, command in (("a short job", [sys.executable, "-c", PYTHON.format(10)]),
                          ("Python", [sys.executable, "-c", PYTHON.format(2500)]),
                          ("a compiler", ["sh", "-c", COMPILE])):
        record(data, "--call-graph", "dwarf", "-m", "1024", "--", *command)
        compare(f"DWARF stacks of {name}", data, ["-f", "folded"], ["script", "--no-inline"])
        # For the compiler, perf's look-up of inlined calls takes minutes.
        if command[0] != "sh":
            compare("  beside perf's defaults", data, ["-f", "folded"], ["script"])
        record(data, "-F", "20000", "--", *command)
        compare(f"flat profile of {name}", data, [], ["report", "--stdio"])
    with open(data, "wb") as pipe:
        run("perf", "record", "--no-bpf-event", "-ge", "cpu-clock", "-F", "20000", "-o", "-",
            sys.executable, "-c", PYTHON.format(100), stdout=pipe)
    grow(folder, data)
    strain(folder)


if __name__ == "__main__":
    if not shutil.which("perf") or subprocess.run(["perf", "record", "-BNo", "/dev/null", "true"],
                                                  capture_output=True).returncode:
        sys.exit(SKIP)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
