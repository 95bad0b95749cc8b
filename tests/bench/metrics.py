"""How long libpmudb takes to evaluate a metric."""
import statistics
import subprocess

from rounds import interleave, row
from support import BUILD


def time_all() -> list[tuple[str, float]]:
    lines = subprocess.check_output([BUILD / "tests/metrics/time_evaluation"], text=True)
    return [(name, float(time) * 1e-9) for name, time in map(str.split, lines.splitlines())]


def main() -> None:
    rounds, = interleave(5, time_all)
    print("Evaluating a built-in metric")
    for title in "ipc", "l1d_miss_rate":
        row(title, [statistics.median(time for name, time in times if name == title)
                    for times in rounds])
    medians = [sorted(time for _, time in times) for times in rounds]
    row("the median metric (goal: 30 ns)", [times[len(times) // 2] for times in medians])
    row("the 99th percentile", [times[len(times) * 99 // 100] for times in medians])


if __name__ == "__main__":
    main()
