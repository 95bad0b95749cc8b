"""pmucount beside perf stat: what each adds to a command that does nothing. Needs root and perf."""
import shutil
import subprocess
import sys

from rounds import SKIP, interleave, megabytes, peak_memory, row, run
from support import program

ROUNDS = 21
EVENTS = "task-clock,page-faults,context-switches"


def compare(job: str, ours: list[object], theirs: list[object]) -> None:
    mine, perfs = interleave(ROUNDS, lambda: run(program("pmucount"), *ours),
                             lambda: run("perf", "stat", *theirs))
    row(f"{job}: elapsed", [cost.wall for cost in mine], "perf", [cost.wall for cost in perfs])
    row(f"{job}: CPU", [cost.cpu for cost in mine], "perf", [cost.cpu for cost in perfs])


def main() -> None:
    if not shutil.which("perf") or subprocess.run(
            ["perf", "stat", "-a", "-e", "faults", "true"], capture_output=True).returncode:
        print("it needs perf, and the right to measure the whole system")
        sys.exit(SKIP)
    print("pmucount")
    compare("The usual counts of true", ["true"], ["true"])
    compare("Three events", ["-e", EVENTS, "true"], ["-e", EVENTS, "true"])
    compare("Twenty repeats", ["-r", 20, "true"], ["-r", 20, "true"])
    loop = "; ".join(["/bin/true"] * 20)
    row("Twenty runs from a shell, uncounted: CPU",
        [run("sh", "-c", loop).cpu for _ in range(ROUNDS)])
    compare("Each CPU of the system", ["-s", "-A", "true"], ["-a", "-A", "true"])
    compare("Twenty intervals", ["-s", "-I", 10, "sleep", 0.2], ["-a", "-I", 10, "sleep", 0.2])
    mine, perfs = interleave(5, lambda: peak_memory(program("pmucount"), "true"),
                             lambda: peak_memory("perf", "stat", "true"))
    row("Peak memory", mine, "perf", perfs, megabytes)


if __name__ == "__main__":
    main()
