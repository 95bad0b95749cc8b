"""Whole stacks and their cost, beside perf's DWARF mode. Needs perf, perl and GNU time.

Usage: bench_stacks.py [ROUNDS [OTHER_BUILD]]. Other languages' stacks are compared with that one's.
"""
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from real_programs import (chain_share, debian_loads, language_load, output_of, perf_record,
                           perf_script, perf_stacks, pmud_record, pmud_stacks, whole_share)
from recorders import compare, measure
from rounds import SKIP, interleave, megabytes, plain, row, run, seconds, spread
from support import BUILD, program

STORE = Path("store")
DATA = Path("perf.data")
# A child that nobody waits for is left out of the recorder's time and memory.
APART = ["perl", "-e", '$SIG{CHLD} = "IGNORE"; fork or $SIG{CHLD} = "DEFAULT", exec @ARGV; wait']


def percent(share: float) -> str:
    return f"{share:.2%}"


def compare_costs(name: str, load: list[str], rounds: int) -> None:
    report = [program("pmureport"), "-d", str(STORE), "--format", "folded"]
    ours, theirs = interleave(
        rounds, lambda: measure([*pmud_record(STORE), *APART, *load], report, STORE),
        lambda: measure([*perf_record(DATA), *APART, *load], perf_script(DATA), DATA))
    print(f"{name}, {pmud_stacks(STORE).total()} samples")
    for job, figure, show in (
            ("recording and reporting, CPU (goal: 5 times)",
             lambda cost: cost.recording + cost.report.cpu, seconds),
            ("recording, CPU (goal: 1.33 times)", lambda cost: cost.recording, seconds),
            ("peak memory of either, with rings (goal: 4 times)",
             lambda cost: max(cost.recorder_memory, cost.report_memory), megabytes),
            ("the recorder's alone", lambda cost: cost.recorder_memory, megabytes),
            ("its rings alone", lambda cost: cost.rings, megabytes),
            ("store (goal: 4 times)", lambda cost: cost.size, megabytes)):
        compare(job, ours, "perf", theirs, figure, show)


def compare_slowing(load: list[str], rounds: int) -> None:
    def elapsed(*recorder: object) -> float:
        """The load's own, without the recorder's start and end."""
        run(*recorder, "bash", "-c", 'TIMEFORMAT=%R; { time "$@" 2> /dev/null; } 2> wall', "bash",
            *load, env={**os.environ, "LC_ALL": "C"})
        return float(Path("wall").read_text())

    def at_default_rate(*options: str) -> tuple[float, int]:
        shutil.rmtree(STORE)
        return (elapsed(program("pmud"), *options, "-d", STORE, "--"),
                json.loads(output_of([program("pmureport"), "-d", str(STORE), "--json"]))["lost"])

    stacks, flat, alone = interleave(rounds, lambda: at_default_rate("-g"), at_default_rate,
                                     lambda: (elapsed(), 0))
    for job, measured in (("slowing at the default rate (goal: under 2%)", stacks),
                          ("slowing by its interrupts alone, without stacks", flat)):
        row(job, [ours[0] / bare[0] - 1 for ours, bare in zip(measured, alone)], show=percent)
    row("samples lost with stacks (goal: 0)", [lost for _, lost in stacks], show=plain)


def compare_whole(name: str, load: list[str], rounds: int) -> None:
    def ours() -> float:
        run(*pmud_record(STORE), *load)
        return whole_share(pmud_stacks(STORE))

    def theirs() -> float:
        run(*perf_record(DATA), *load)
        return whole_share(perf_stacks(DATA))

    shares = interleave(rounds, ours, theirs)
    print(f"  {name:10} {spread(shares[0], percent):32} perf {spread(shares[1], percent)}")


def compare_language(name: str, builds: list[Path]) -> None:
    load = language_load(name, Path.cwd())
    for build in builds if load else []:
        run(*pmud_record(STORE, f"{build}/tools/pmud/pmud"), *load or [])
        stacks = pmud_stacks(STORE, pmureport=f"{build}/tools/pmureport/pmureport")
        depth = sum(len(stack) * count for stack, count in stacks.items()) / stacks.total()
        print(f"  {name:10} {percent(chain_share(stacks)):8} {depth:5.1f} frames deep  {build}")


def main() -> None:
    rounds = int(sys.argv[1]) if len(sys.argv) > 1 else 3
    builds = [Path(build).resolve() for build in (str(BUILD), *sys.argv[2:])]
    if not all(map(shutil.which, ("perf", "perl", "/usr/bin/time"))):
        sys.exit(SKIP)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for name in ("python3", "gcc"):
            compare_costs(name, debian_loads(12)[name], rounds)

            # A small difference needs many rounds, so these are shorter.
            compare_slowing(debian_loads(2)[name], 3 * rounds)
        print("Whole stacks")
        for name, load in debian_loads(1).items():
            compare_whole(name, load, rounds)
        print("Samples in a leaf that have the right callers")
        for name in ("Rust", "Go", "node", "Java"):
            compare_language(name, builds)


if __name__ == "__main__":
    main()
