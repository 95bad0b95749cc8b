"""Loads for Debian's own programs and for other languages, and their stacks by pmud and perf."""
import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path

from known_calls import TRUNCATED, Stacks, from_folded
from support import SOURCE, program

PERIOD = 250_000
LANGUAGES = Path(__file__).resolve().parent / "languages"
# perf does not say whether a stack is whole, so it has the benefit of any of these near its top.
ROOTS = re.compile(r"__libc_start|^_start|^_dl_(start|init)|start_thread|clone")

PYTHON = """
import json, re, sqlite3, zlib
rows = [{"id": i, "name": f"user{i}", "tags": ["a", "b", {"n": i}]} for i in range(2000)]
db = sqlite3.connect(":memory:")
db.execute("create table t(id, name)")
for _ in range(ROUNDS):
    text = json.dumps(rows)
    json.loads(text)
    re.findall(r'"name": "(\\\\w+)"', text)
    zlib.decompress(zlib.compress(text.encode()))
    db.executemany("insert into t values(:id, :name)", rows)
    db.execute("select count(distinct name) from t where id % 7").fetchall()
    db.execute("delete from t")
"""
SQL = """create table t as
with recursive n(i) as (select 1 union all select i + 1 from n limit ROWS)
select i, hex(i * 7919 % 100003) as name from n; create index by_name on t(name);
select count(*) from t a join t b using (name) where a.i % 3;"""


def debian_loads(size: int) -> dict[str, list[str]]:
    """Commands that take about half a second for each unit of @size."""
    sources = " ".join(map(str, (sorted((SOURCE / "lib").glob("*.c")) * size)[:7 * size]))
    history = "git init -q repository; cd repository; cp -R $0/gen $0/tools $0/events .; " \
        f"for i in $(seq {3 * size}); do sed -i \"s/e/$i/\" gen/*/*.c tools/*/*.c; git add .; " \
        "git -c user.name=a -c user.email=a@example.org commit -qm a; done; " \
        "git gc -q --aggressive; git log -p --color-words; cd ..; rm -rf repository"
    return {
        "sqlite3": ["/usr/bin/sqlite3", ":memory:", SQL.replace("ROWS", str(400_000 * size))],
        "python3": ["/usr/bin/python3", "-c", PYTHON.replace("ROUNDS", str(100 * size))],
        "xz": ["sh", "-c", f"head -c {3 * size}M /usr/bin/python3 | /usr/bin/xz -T2"],
        "git": ["sh", "-ec", f"PATH=/usr/bin:/bin; {history}", str(SOURCE)],
        "gcc": ["sh", "-ec", f'for f in {sources}; do /usr/bin/gcc -O2 -I"$0" -c $f -o /dev/null; '
                "done", str(SOURCE / "lib" / "include")],
    }


def language_load(name: str, scratch: Path) -> list[str] | None:
    """Build a program in which outer calls middle, which calls leaf; None without its tools."""
    made = str(scratch / "spin")
    build, command = {
        "Rust": (["rustc", "-O", "-o", made, f"{LANGUAGES}/spin.rs"], [made]),
        "Go": (["go", "build", "-o", made, f"{LANGUAGES}/spin.go"], [made]),
        "node": (["node", "--version"], ["node", "--perf-basic-prof", "--no-turbo-inlining",
                                         "--interpreted-frames-native-stack",
                                         f"{LANGUAGES}/spin.js"]),
        "Java": (["javac", "-d", str(scratch), f"{LANGUAGES}/Spin.java"],
                 ["java", "-XX:+PreserveFramePointer", "-XX:-Inline",
                  "-XX:TieredStopAtLevel=1", "-Xcomp", "-XX:CompileOnly=Spin",
                  "-cp", str(scratch), "Spin"]),
    }[name]
    if not shutil.which(build[0]):
        return None
    subprocess.run(build, check=True, capture_output=True)
    return command


def pmud_record(store: Path, pmud: str = program("pmud")) -> list[str]:
    shutil.rmtree(store, ignore_errors=True)
    return [pmud, "-g", "-e", f"CPU_CLOCK:{PERIOD}:0:0:1", "-d", str(store), "--"]


def perf_record(data: Path, copy: int = 8192) -> list[str]:
    data.unlink(missing_ok=True)
    return ["perf", "record", "-B", "-N", "--no-bpf-event", "-z", "--call-graph", f"dwarf,{copy}",
            "-e", "cpu-clock:u", "-c", str(PERIOD), "-o", str(data), "--"]


def perf_script(data: Path) -> list[str]:
    return ["perf", "script", "--no-inline", "--no-demangle", "-F", "comm,ip,sym", "-i", str(data)]


def output_of(command: list[str]) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True,
                          errors="replace").stdout


def pmud_stacks(store: Path, *options: str, pmureport: str = program("pmureport")) -> Stacks:
    return from_folded(output_of([pmureport, "-d", str(store), "--format", "folded", *options]))


def perf_stacks(data: Path, *options: str) -> Stacks:
    stacks: Stacks = Counter()
    for sample in output_of([*perf_script(data), *options]).strip().split("\n\n"):
        names = [line.split(None, 1)[-1] for line in sample.splitlines()[:0:-1]]
        whole = any(map(ROOTS.search, names[:3]))
        stacks[(TRUNCATED,) * (not whole) + tuple(names)] += 1
    return stacks


def whole_share(stacks: Stacks) -> float:
    return sum(count for stack, count in stacks.items() if stack[0] != TRUNCATED) / stacks.total()


def totals(stacks: Stacks) -> dict[str, float]:
    """Each function's share of the samples, with what it calls."""
    counts: Counter[str] = Counter()
    for stack, count in stacks.items():
        counts.update(dict.fromkeys(stack, count))
    return {name: count / stacks.total() for name, count in counts.most_common()}


def chain_share(stacks: Stacks) -> float:
    """Of the samples in leaf whose callers have names, those under middle and outer."""
    leaves = Counter({stack: count for stack, count in stacks.items()
                      if re.search(r"\bleaf\b", stack[-1])
                      and not {"[jit]", "[anon]"} & {*stack[-3:]}})
    right = sum(count for stack, count in leaves.items()
                if re.search(r"\bouter\b[^;]*;[^;]*\bmiddle\b", ";".join(stack[-3:-1])))
    return right / max(1, leaves.total())
