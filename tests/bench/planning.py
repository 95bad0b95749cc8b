"""Planning and evaluating metrics, and reading long logs of counts."""
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from rounds import interleave, row, run
from support import program

ROUNDS = 9
LINE = ("ggml-hex: HTP0 profile-op OP{}|a x b -> c|4096:1|f32|4:16384|-|"
        "usec 12 cycles 17000 start 5 mhz 1400.0 pmu [9000,400,700,3,2,1,0,8]\n")


def one_round() -> dict[str, list[float]]:
    lines = subprocess.check_output(sys.argv[1], text=True).splitlines()
    return {line.split()[0]: [float(word) for word in line.split()[1:]] for line in lines}


def time_library() -> None:
    rounds = interleave(ROUNDS, one_round)[0]
    for column, job in enumerate(("plan all metrics", "evaluate a metric")):
        times = {cpu: [one[cpu][column] for one in rounds] for cpu in rounds[0]}
        cpus = sorted(times, key=lambda cpu: statistics.median(times[cpu]))
        row(f"{job}, median CPU ({cpus[len(cpus) // 2]})", times[cpus[len(cpus) // 2]])
        row(f"{job}, slowest CPU ({cpus[-1]})", times[cpus[-1]])


def time_log(log: Path, lines: int) -> None:
    log.write_text("".join(LINE.format(i % 20) for i in range(lines)))
    costs = interleave(ROUNDS, lambda: run(program("pmudb"), "eval", "-c", "v79", log))[0]
    row(f"eval a llama.cpp log of {lines:,} lines", [cost.cpu for cost in costs])


if __name__ == "__main__":
    time_library()
    with tempfile.TemporaryDirectory() as scratch:
        for size in 20_000, 200_000:
            time_log(Path(scratch) / "log", size)
