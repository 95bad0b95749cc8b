"""Times Linux's x86 events from JSON to C beside jevents.py, and a start on an installed CPU."""
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Callable

import rounds
from conversions import NO_LINUX, is_core_event, pmu_events
from support import program

ROUNDS = 9


def copy_core_events(arch: Path, target: Path) -> Path:
    """jevents.py also converts uncore events; this gives both only the core events."""
    for name in ("x86", "test"):
        shutil.copytree(arch / name, target / name)
    for path in target.glob("x86/*/*.json"):
        entries = list(filter(is_core_event, json.loads(path.read_text())))
        path.write_text(json.dumps(entries, indent=4))
    return target


def compare(title: str, jevents: Path, arch: Path, scratch: Path) -> None:
    tree = scratch / "tree"

    def theirs() -> tuple[float, float]:
        cost = rounds.run(sys.executable, jevents, "x86", arch, scratch / "theirs.c")
        return cost.wall, cost.wall

    def ours() -> tuple[float, float]:
        shutil.rmtree(tree, ignore_errors=True)
        (scratch / "ours.c").unlink(missing_ok=True)
        imported = rounds.run(program("pmudb"), "import", "--from", "perf-json", arch / "x86",
                              "-o", tree)
        generated = rounds.run(program("pmudb-gen"), "-o", scratch / "ours.c", tree)
        return imported.wall + generated.wall, generated.wall

    peer, own = rounds.interleave(ROUNDS, theirs, ours)
    print(title)
    for index, job in enumerate(("from JSON to C (goal 5)", "from event files to C (goal 20)")):
        rounds.row(job, [run[index] for run in own], "jevents.py", [run[index] for run in peer])


def start_up(arch: Path, scratch: Path) -> None:
    def timer(home: str, *words: object) -> Callable[[], float]:
        env = os.environ | {"XDG_DATA_HOME": str(scratch / home)}
        return lambda: rounds.run(program("pmudb"), *words, env=env).wall

    timer("one", "import", "--install", "--user", arch / "x86/skylake")()
    timer("all", "import", "--install", "--user", arch)()
    print("Start-up with installed CPUs")
    for job, home, words in (("a built-in CPU, all of Linux's installed", "all", ("-c", "74K")),
                             ("Skylake, installed alone", "one", ("-c", "skylake")),
                             ("Skylake, all of Linux's installed", "all", ("-c", "skylake"))):
        own, plain = rounds.interleave(10 * ROUNDS, timer(home, "cpus", *words),
                                       timer("none", "cpus", "-c", "74K"))
        rounds.row(job, own, "74K with none", plain)


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        source = pmu_events(scratch)
        if not source:
            print(NO_LINUX)
            return rounds.SKIP
        compare("Linux's x86 tree", source / "jevents.py", source / "arch", scratch)
        compare("Its core events alone", source / "jevents.py",
                copy_core_events(source / "arch", scratch / "core"), scratch)
        start_up(source / "arch", scratch)
    return 0


if __name__ == "__main__":
    sys.exit(main())
