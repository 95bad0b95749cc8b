"""pmud-agent beside a lean perf record, and its size for MIPS. Needs root and perf."""
import os
import shutil
import sys
import tempfile
from pathlib import Path

from cross import CPU, TOOLS, build_small
from profiling import WORKLOAD
from rounds import SKIP, interleave, megabytes, peak_memory, row, run
from support import program

ROUNDS = 7
AGENT = [program("pmud-agent"), "-e", "CPU_CLOCK"]
PERF = ["perf", "record", "-o", "-", "-e", "cpu-clock", "--no-buildid", "--no-buildid-cache",
        "--no-bpf-event"]
DWARF = "--call-graph=dwarf"


def own_cost(*command: object) -> tuple[float, int]:
    """The CPU time that is spent beside a workload's second, and the bytes that are sent."""
    with tempfile.TemporaryFile() as stream:
        cost = run(*command, "--", WORKLOAD, "spin", 1000, stdout=stream)
        return cost.cpu - 1, stream.seek(0, os.SEEK_END)


def compare(job: str, ours: list[object], theirs: list[object]) -> None:
    mine, perfs = interleave(ROUNDS, lambda: own_cost(*AGENT, *ours),
                             lambda: own_cost(*PERF, *theirs))
    row(f"{job}: CPU for a second", [cost[0] for cost in mine], "perf", [cost[0] for cost in perfs])
    row(f"{job}: stream", [cost[1] for cost in mine], "perf", [cost[1] for cost in perfs],
        megabytes)


def times() -> None:
    mine, perfs = interleave(ROUNDS, lambda: run(*AGENT, "true").wall,
                             lambda: run(*PERF, "true").wall)
    row("A command that does nothing", mine, "perf", perfs)
    compare("1 kHz", ["-F", 1000], ["-F", 1000])
    compare("10 kHz, whole system", ["-F", 10000, "-s"], ["-F", 10000, "-a"])
    compare("1 kHz with stacks", ["-F", 1000, "-g"], ["-F", 1000, DWARF])
    ours, theirs = interleave(3, lambda: peak_memory(*AGENT, "-s", "sleep", 0.5),
                              lambda: peak_memory(*PERF, "-a", "sleep", 0.5))
    row("Peak memory, whole system", ours, "perf", theirs, megabytes)


def sizes() -> None:
    print(f"  Stripped, for {CPU} (the goal is 128 KB):")
    builds: dict[str, list[Path]] = {
        "MIPS16, with musl's shared library": build_small("mips16", ["pmud-agent"], mips16=True),
        "MIPS32, position-independent, likewise": build_small("mips32", ["pmud-agent"]),
        "MIPS32, static": build_small("static", ["pmud-agent"], "-Dc_link_args=-static -no-pie")}
    for name, (agent,) in builds.items():
        print(f"    {name:52} {agent.stat().st_size / 1000:.1f} KB")


def main() -> None:
    if os.geteuid() or not shutil.which("perf"):
        print("it needs root and perf")
        sys.exit(SKIP)
    print("pmud-agent")
    times()
    if all(map(shutil.which, TOOLS)):
        sizes()


if __name__ == "__main__":
    main()
