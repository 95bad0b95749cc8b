"""Planning metrics, and reading long logs of counts."""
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


def one_round() -> dict[str, float]:
    lines = subprocess.check_output(sys.argv[1], text=True).splitlines()
    return {cpu: float(time) for cpu, time in map(str.split, lines)}


def time_library() -> None:
    rounds = interleave(ROUNDS, one_round)[0]
    times = {cpu: [one[cpu] for one in rounds] for cpu in rounds[0]}
    cpus = sorted(times, key=lambda cpu: statistics.median(times[cpu]))
    for title, cpu in ("median", cpus[len(cpus) // 2]), ("slowest", cpus[-1]):
        row(f"plan all metrics, {title} ({cpu}; goal: 10 ms)", times[cpu])


def time_log(log: Path, lines: int) -> None:
    log.write_text("".join(LINE.format(i % 20) for i in range(lines)))
    costs = interleave(ROUNDS, lambda: run(program("pmudb"), "eval", "-c", "v79", log))[0]
    row(f"eval a llama.cpp log of {lines:,} lines", [cost.cpu for cost in costs])


if __name__ == "__main__":
    time_library()
    with tempfile.TemporaryDirectory() as scratch:
        for size in 20_000, 200_000:
            time_log(Path(scratch) / "log", size)
