"""pmud and pmureport without stacks, beside lean perf. Needs root, perf, GNU time and gcc.

Usage: profiler.py [SECONDS [ROUNDS [OTHER_BUILD]]]. Both loads are sampled system-wide on the CPU
clock every 100 microseconds, by default for 10 seconds in each of 3 rounds.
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
from functools import partial
from pathlib import Path
from typing import Iterator

from recorders import LEAN, Costs, compare, measure
from rounds import SKIP, Cost, interleave, megabytes, peak_memory, plain, row, run, seconds
from support import BUILD, SOURCE, program

STORE = Path("store")
DATA = Path("data")
WORKLOAD = str(BUILD / "tests" / "profiler" / "workload")
SOURCES = sorted(map(str, (SOURCE / "lib").glob("*.c")))
COMPILE = ["sh", "-ec", 'while :; do for f; do gcc -O2 -I"$0" -c "$f" -o /dev/null; done; done',
           str(SOURCE / "lib" / "include"), *SOURCES]

Recording = tuple[Costs, int, int]  # With its samples, and those that were lost.


def start_afresh() -> None:
    shutil.rmtree(STORE, ignore_errors=True)
    DATA.unlink(missing_ok=True)


def record_ours(build: Path, length: float) -> Recording:
    start_afresh()
    report = [f"{build}/tools/pmureport/pmureport", "-d", str(STORE)]
    costs = measure([f"{build}/tools/pmud/pmud", "-s", "-e", "CPU_CLOCK:100000", "-d", str(STORE),
                     "--duration", str(length)], report, STORE)
    totals = json.loads(subprocess.check_output([*report, "--json"], stderr=subprocess.DEVNULL))
    return costs, totals["samples"], totals["lost"]


def record_perf(length: float, *options: str) -> Recording:
    start_afresh()
    report = ["perf", "report", "-i", str(DATA)]
    costs = measure(["perf", "record", "-a", "-e", "cpu-clock", "-c", "100000", *LEAN, *options,
                     "-o", str(DATA), "sleep", str(length)],
                    [*report, "--stdio", "--sort", "dso,symbol"], DATA)

    # The last figures are those of the event itself.
    counts = dict(re.findall(r"(\w+) events:\s*(\d+)",
                             subprocess.check_output([*report, "--stats"], text=True)))
    return costs, int(counts["SAMPLE"]), int(counts.get("LOST_SAMPLES", 0))


def drain_only(length: float) -> float:
    """A floor: the agent reads the kernel's names and empties the rings, and does little else."""
    return run(program("pmud-agent"), "-s", "-e", "CPU_CLOCK:100000", "--duration", str(length),
               "-o", os.devnull).cpu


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


def compare_load(name: str, length: float, rounds: int, other: Path | None,
                 *commands: list[str]) -> None:
    peers = {"lean perf": partial(record_perf, length)}
    if other:
        peers["other build"] = partial(record_ours, other, length)
    with load(*commands):
        mine, *theirs = interleave(rounds, partial(record_ours, BUILD, length), *peers.values())
        tenth = record_ours(BUILD, max(1, length / 10))[0]
        packed = record_perf(length, "-z")[0]
        drained, printed = interleave(rounds, partial(drain_only, length),
                                      lambda: run("cat", "/proc/kallsyms").cpu)
    ours = [costs for costs, _, _ in mine]
    for peer, recordings in zip(peers, theirs):
        print(f"The {name} load, beside {peer}")
        for job, figure, show in (
                ("recording, CPU", lambda costs: costs.recording, seconds),
                ("recording, peak memory with rings", lambda costs: costs.recorder_memory,
                 megabytes),
                ("flat report", lambda costs: costs.report.wall, seconds),
                ("recording and flat report, CPU", lambda costs: costs.recording + costs.report.cpu,
                 seconds)):
            compare(job, ours, peer, [costs for costs, _, _ in recordings], figure, show)
        row("samples", [r[1] for r in mine], peer, [r[1] for r in recordings], plain)
        row("lost", [r[2] for r in mine], show=plain)
        row(f"lost by {peer}", [r[2] for r in recordings], show=plain)
    compare("store, beside one run of perf -z", ours, "perf", [packed] * rounds,
            lambda costs: costs.size, megabytes)
    row("floor: pmud-agent to /dev/null, CPU", drained)
    row("floor: cat /proc/kallsyms, CPU", printed)
    row("flat report of a tenth as long a recording, one run", [tenth.report.wall])


def compare_short(job: str, ours: list[str], peer: str, theirs: list[str]) -> None:
    def once(command: list[str]) -> tuple[Cost, int]:
        start_afresh()
        cost = run(*command, "true")
        start_afresh()
        return cost, peak_memory(*command, "true")

    mine, others = interleave(15, partial(once, ours), partial(once, theirs))
    for what, figure, show in (("elapsed", lambda result: result[0].wall, seconds),
                               ("CPU", lambda result: result[0].cpu, seconds),
                               ("resident memory", lambda result: result[1], megabytes)):
        row(f"{job}: {what}", list(map(figure, mine)), peer, list(map(figure, others)), show)


def short_commands(other: Path | None) -> None:
    ours = [program("pmud"), "-d", str(STORE)]
    theirs = ["perf", "record", *LEAN, "-o", str(DATA)]
    print("Recording true")
    compare_short("without stacks", ours, "lean perf", theirs)
    compare_short("with stacks", [*ours, "-g"], "lean perf", [*theirs, "--call-graph", "dwarf"])
    if other:
        compare_short("without stacks", ours, "other build",
                      [f"{other}/tools/pmud/pmud", *ours[1:]])


def main() -> int:
    if os.geteuid() or not all(map(shutil.which, ("perf", "time", "gcc"))):
        print("skipped: it needs root, perf, GNU time and gcc")
        return SKIP
    length = float(sys.argv[1]) if len(sys.argv) > 1 else 10
    rounds = int(sys.argv[2]) if len(sys.argv) > 2 else 3
    other = Path(sys.argv[3]).resolve() if len(sys.argv) > 3 else None
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["PERF_BUILDID_DIR"] = os.environ["HOME"] = folder
        short_commands(other)
        compare_load("steady", length, rounds, other, [WORKLOAD, "steady", "100000000"])
        compare_load("build", length, rounds, other, COMPILE, COMPILE)
    return 0


if __name__ == "__main__":
    sys.exit(main())
