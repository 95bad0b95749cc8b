"""The share of whole stacks, beside perf's DWARF mode.

Usage: bench_stacks.py [ROUNDS [OTHER_BUILD]]. Other languages' stacks are compared with that one's.
"""
import os
import shutil
import sys
import tempfile
from pathlib import Path

from real_programs import (chain_share, debian_loads, language_load, perf_record, perf_stacks,
                           pmud_record, pmud_stacks, whole_share)
from rounds import SKIP, interleave, run, spread
from support import BUILD

STORE = Path("store")
DATA = Path("perf.data")


def percent(share: float) -> str:
    return f"{share:.2%}"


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
    rounds = int(sys.argv[1]) if len(sys.argv) > 1 else 5
    builds = [Path(build).resolve() for build in (str(BUILD), *sys.argv[2:])]
    if not shutil.which("perf"):
        sys.exit(SKIP)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        print("Whole stacks")
        for name, load in debian_loads(1).items():
            compare_whole(name, load, rounds)
        print("Samples in a leaf that have the right callers")
        for name in ("Rust", "Go", "node", "Java"):
            compare_language(name, builds)


if __name__ == "__main__":
    main()
