"""Times every library call and every database command, beside the peer that does that job.

$OPROFILE_PREFIX names an installed oprofile, and $OPROFILE_LIBOP its libop as a shared object.
Debian's libpfm4 has only its host's tables; $LIBPFM_POWER6 names a build with POWER6's.
Rows whose peer is absent show our time alone.
"""
import functools
import json
import os
import random
import resource
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from conversions import pmu_events
from rounds import SKIP, interleave, megabytes, peak_memory, row, spread
from support import BUILD, SOURCE, program

OPROFILE = os.environ.get("OPROFILE_PREFIX")
LARGE = 300_000
ROUNDS = 5


def write_large(directory: Path, count: int) -> Path:
    """Events with names, counters and descriptions of varied shapes."""
    chance = random.Random(count)
    words = "cache miss load store branch stall cycle queue fill snoop retire issue bus tlb".split()
    directory.mkdir(parents=True)
    with open(directory / "events", "w") as events:
        for code in range(count):
            name = "_".join(chance.choices(words, k=chance.randint(1, 4))).upper()
            counters = ",".join(map(str, sorted(chance.sample(range(8), chance.randint(1, 8)))))
            text = " ".join(chance.choices(words, k=chance.randint(4, 20)))
            events.write(f"event:{code:#x} counters:{counters} um:zero minimum:500 "
                         f"name:{name}_{code} : {text}\n")
    return directory


def import_skylake(scratch: Path) -> Path | None:
    events = pmu_events(scratch)
    if not events:
        print("Skylake is left out: Linux's source is absent")
        return None
    target = scratch / "x86/skylake"
    subprocess.run([program("pmudb"), "import", "--from=perf-json", events / "arch/x86/skylake",
                    "-o", target], check=True, capture_output=True)
    return target


def time_library(title: str, arguments: list[str], libpfm_table: str | None) -> None:
    print(f"Library, {title}")
    table = {"LIBPFM_FORCE_PMU": libpfm_table} if libpfm_table else {}
    command = [str(BUILD / "tests/bench/bench_library"), *arguments]
    outputs = [subprocess.check_output(command, env=os.environ | table, text=True).splitlines()
               for _ in range(ROUNDS)]
    for lines in zip(*outputs):
        jobs, ours, *peer = zip(*(line.split("\t") for line in lines))
        names, theirs = peer or ([""], [])
        row(jobs[0], [float(value) * 1e-9 for value in ours], names[0],
            [float(value) * 1e-9 for value in theirs])


def time_command(command: list[str], runs: int) -> float:
    """The median of some runs. Python would take longer to start one than most of them last."""
    with tempfile.NamedTemporaryFile() as results:
        subprocess.run(["hyperfine", "-N", f"--warmup={int(runs > 1)}", f"--runs={runs}",
                        "--ignore-failure", "--export-json", results.name, shlex.join(command)],
                       check=True, capture_output=True)
        return float(json.loads(Path(results.name).read_text())["results"][0]["median"])


def time_commands(commands: list[list[str]], runs: int) -> list[list[float]]:
    return interleave(ROUNDS, *(functools.partial(time_command, command, runs)
                                for command in commands))


def time_pmudb(title: str, place: list[str], files: Path, runs: int) -> None:
    print(f"Commands, {title}")
    listing = subprocess.run([program("pmudb"), "list", "--json", *place], check=True,
                             capture_output=True).stdout
    events = [event for event in json.loads(listing) if event["counters"]][-12:]
    names = [event["name"] for event in events]
    jobs = {"list": ["list"], "list --json": ["list", "--json"], "list PATTERN": ["list", "miss"],
            "show": ["show", names[0]], "check, two events": ["check", *names[:2]],
            "check, misspelt": ["check", names[0] + "X"], "plan, twelve events": ["plan", *names],
            "plan --all": ["plan", "--all"], "decode": ["decode", events[0]["code"]]}
    commands = {f"pmudb {job}": [program("pmudb"), *words, *place] for job, words in jobs.items()}
    commands["pmudb lint"] = [program("pmudb"), "lint", str(files)]
    commands["pmudb-gen"] = [program("pmudb-gen"), "-o", "-", str(files)]
    for job, ours in zip(commands, time_commands(list(commands.values()), runs)):
        row(job, ours)


def time_ophelp() -> None:
    print("ophelp (goals on oprofile's files: 2 times for a listing, 1.67 for a look-up)")
    if not OPROFILE:
        print("  oprofile's files are left out: set $OPROFILE_PREFIX")
    jobs = {"POWER6 listing": "-c ppc64/power6", "POWER6 -X": "-c ppc64/power6 -X",
            "POWER6 -e": "-c ppc64/power6 -e PM_CYC_GRP1:10000 PM_RUN_CYC_GRP1:10000",
            "POWER6 look-up": "-c ppc64/power6 PM_CYC_GRP1", "R10000 listing": "-c mips/r10000",
            "Skylake listing": "-c i386/skylake", "POWER7 listing": "-c ppc64/power7"}
    for job, arguments in jobs.items():
        ours = [program("ophelp"), *arguments.split()]
        if job.startswith(("POWER6", "R10000")):
            built_in, nothing = time_commands([ours, ["/bin/true"]], 100)
            row(f"{job}, built-in tables", built_in, "/bin/true", nothing)
        if OPROFILE:
            loaded, theirs = time_commands([[*ours, f"--events-dir={OPROFILE}/share/oprofile"],
                                            [f"{OPROFILE}/bin/ophelp", *arguments.split()]], 100)
            row(f"{job}, oprofile's files", loaded, "oprofile", theirs)


def time_capped(*command: object) -> float:
    """The seconds in which a command with 1 GB of address space says no."""
    start = time.perf_counter()
    status = subprocess.run(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))).returncode
    assert status == 1, command
    return time.perf_counter() - start


def print_growth(job: list[str], small: Path, large: Path) -> None:
    commands = [[program(job[0]), *job[1:], str(place)] for place in (small, large)]
    before, after = time_commands(commands, 1)
    peaks = [peak_memory(*command) for command in commands]
    print(f"  {' '.join(job[:2]):28} time {spread([b / a for a, b in zip(before, after)])} times, "
          f"memory {peaks[1] / peaks[0]:.1f} times (to {megabytes(peaks[1])})")


def measure_growth(small: Path, large: Path) -> None:
    print(f"Growth from {LARGE // 10:,} to {LARGE:,} events (goal for plan: 12 times)")
    for job in (["pmudb", "list", "--events-dir"], ["pmudb", "lint"], ["pmudb-gen", "-o", "-"],
                ["ophelp", "--events-dir"], ["pmudb", "plan", "--all", "--events-dir"]):
        print_growth(job, small, large)


def write_masks(directory: Path, count: int) -> Path:
    directory.mkdir(parents=True)
    (directory / "cpu").write_text("pmu kind:x86\n")
    (directory / "events").write_text("event:0x1 um:many name:A : One event\n")
    (directory / "unit_masks").write_text(
        f"name:many type:exclusive default:m{count - 1}\n"
        + "".join(f"\t{n % 256:#x} extra:cmask={n // 256 % 256:x} m{n} A mask\n"
                  for n in range(count)))
    return directory


def measure_mask_growth(scratch: Path) -> None:
    print("Growth from 10,000 to 100,000 unit masks (goal: in proportion)")
    small, large = (write_masks(scratch / f"x86/masks{count}", count) for count in (10**4, 10**5))
    print_growth(["pmudb-gen", "--format=header", "-o", "-"], small, large)
    print_growth(["pmudb", "export", "--format=perf-json", "-o", str(scratch / "exported"),
                  "--events-dir"], small, large)


def measure_refusals(scratch: Path) -> None:
    print("Refusals under a 1 GB cap")
    events = scratch / "bad/cpu/events"
    events.parent.mkdir(parents=True)
    for title, content in (("a 200 MB line", b"x" * 200_000_000),
                           ("an include cycle", b"include:bad/cpu\n")):
        events.write_bytes(content)
        row(title, [time_capped(program("pmudb"), "lint", events.parent) for _ in range(ROUNDS)])


def main() -> int:
    if not (shutil.which("hyperfine") and shutil.which("time")):
        print("skipped: run 'tests/setup.sh bench' first")
        return SKIP
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        large = write_large(scratch / "made/large", LARGE)
        skylake = import_skylake(scratch)
        for cpu in ("mips/r10000", "ppc64/power6", "hexagon/v66"):
            time_library(cpu, [cpu], "power6" if cpu == "ppc64/power6" else None)
            time_pmudb(cpu, ["-c", cpu], SOURCE / "events" / cpu, 30)
        if skylake:
            time_library("imported Skylake (goal for decoding: 200 ns)",
                         ["x86/skylake", str(skylake)], "skl")
            time_pmudb("imported Skylake", ["--events-dir", str(skylake)], skylake, 30)
        time_library(f"{LARGE:,} events (goal for decoding: 1 us)",
                     ["made/large", str(large)], None)
        time_pmudb(f"{LARGE:,} events", ["--events-dir", str(large)], large, 1)
        time_ophelp()
        measure_growth(write_large(scratch / "made/small", LARGE // 10), large)
        measure_mask_growth(scratch)
        measure_refusals(scratch)
    return 0


if __name__ == "__main__":
    sys.exit(main())
