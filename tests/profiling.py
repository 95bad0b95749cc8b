"""What the tests of pmud, pmud-agent and pmucount share."""
import os
import re
import shutil
import signal
import sqlite3
import subprocess
import time
import unittest
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Any, Callable

from support import BUILD, Case, program, succeeds

HERE = BUILD / "tests" / "profiler"
WORKLOAD = HERE / "workload"
# Locked memory is counted for each user, so tests that run at once must not share one.
NOBODY = 40000 + os.getpid() % 20000
AS_NOBODY: dict[str, Any] = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
MILLISECOND_CLOCK = "CPU_CLOCK:1000000"
# Some kernels drop up to 1% of the samples, with room to spare, if the period divides their tick.
UNEVEN_CLOCK = "CPU_CLOCK:987000"
SPLIT = {"half": 50, "three_tenths": 30, "fifth": 20}  # The shares of "workload split".
PARANOID = int(Path("/proc/sys/kernel/perf_event_paranoid").read_text())
IS_ROOT = os.geteuid() == 0


def is_running(pid: int) -> bool:
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def short_processes(workload: Path) -> list[object]:
    """Options and a command, none of whose processes lasts a period, but the last."""
    script = 'for i in {1..600}; do "$0" spin 0; done; "$0" spin 300; times'
    return ["-e", "CPU_CLOCK", "-F", 100, "env", "LC_ALL=C", "bash", "-c", script, workload]


needs_perf_events = unittest.skipUnless(IS_ROOT or PARANOID <= 2, "perf events are forbidden")
needs_other_user = unittest.skipUnless(
    IS_ROOT and PARANOID == 2, "it needs root, and kernel.perf_event_paranoid at 2")
needs_namespaces = unittest.skipUnless(succeeds("unshare", "-m", "true"),
                                       "it needs to make a mount namespace")


class ProfilerCase(Case):
    def setUp(self) -> None:
        super().setUp()
        self.store = self.scratch / "store"

    def pmud(self, *args: object, event: str = MILLISECOND_CLOCK) -> list[str]:
        return [program("pmud"), "-d", str(self.store), "-e", event, *map(str, args)]

    def record(self, *args: object, event: str = MILLISECOND_CLOCK,
               **options: Any) -> subprocess.CompletedProcess[str]:
        return self.call(*self.pmud(*args, event=event), **options)

    def start(self, *command: object, **options: Any) -> subprocess.Popen[str]:
        """Start a command, which is killed if it outlasts the test."""
        child = subprocess.Popen([str(word) for word in command], text=True, stdin=subprocess.PIPE,
                                 stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)
        self.enterContext(child)
        self.addCleanup(child.kill)
        return child

    def ready(self, child: subprocess.Popen[str]) -> list[str]:
        """Wait until a workload pauses, and return what it printed."""
        assert child.stdout
        words = child.stdout.readline().split()
        self.assertEqual(words[-1:], ["ready"])
        return words[:-1]

    def step_while_stopped(self, daemon: subprocess.Popen[str]) -> list[str]:
        """Stop pmud, and leave it so, while its workload goes from one pause to the next."""
        assert daemon.stdin
        printed = self.ready(daemon)
        daemon.send_signal(signal.SIGSTOP)
        os.waitpid(daemon.pid, os.WUNTRACED)
        print(file=daemon.stdin, flush=True)
        self.ready(daemon)
        return printed

    def finish(self, child: subprocess.Popen[str], status: int = 0) -> str:
        """Let a paused workload go on, wait for the end, and return the messages."""
        _, messages = child.communicate("\n", timeout=60)
        self.assertEqual(child.returncode, status, messages)
        return messages

    def finish_after_a_batch(self, daemon: subprocess.Popen[str]) -> None:
        """Keep the workload paused until pmud has caught up with it, however late that is."""
        batches = self.rows_in("batches")
        self.wait_for(lambda: self.rows_in("batches") > batches)
        self.finish(daemon)

    def wait_for(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline, "waited in vain")
            time.sleep(0.02)

    def query(self, sql: str) -> list[Any]:
        with closing(sqlite3.connect(f"file:{self.store}/samples.db?mode=ro", uri=True)) as db:
            db.text_factory = os.fsdecode
            return db.execute(sql).fetchall()

    def rows_in(self, table: str) -> int:
        try:
            return int(self.query(f"SELECT count(*) FROM {table}")[0][0])
        except sqlite3.OperationalError:
            return 0

    def start_recording(self, *args: object, event: str = MILLISECOND_CLOCK,
                        **options: Any) -> subprocess.Popen[str]:
        """Start pmud, and wait until it samples."""
        before = self.rows_in("recordings")
        daemon = self.start(*self.pmud(*args, event=event), **options)
        self.wait_for(lambda: self.rows_in("recordings") > before or daemon.poll() is not None)
        return daemon

    def report(self, *args: object) -> Any:
        return self.tool_json("pmureport", "-d", self.store, *args)

    def samples(self, key: str = "symbol") -> Counter[str]:
        totals: Counter[str] = Counter()
        for row in self.report("--by", key)["rows"]:
            totals[row[key]] += row["samples"]
        return totals

    def folded(self, *args: object) -> str:
        return self.tool("pmureport", "-d", self.store, "--format", "folded", *args).stdout

    def stacks(self, *args: object) -> Counter[str]:
        return Counter({stack: int(count) for line in self.folded(*args).splitlines()
                        for stack, count in [line.rsplit(" ", 1)]})

    def assert_mostly(self, name: str, key: str = "symbol") -> None:
        totals = self.samples(key)
        self.assertGreater(totals[name], max(20, 0.7 * totals.total()), totals)

    def assert_true_shares(self, printed: str) -> None:
        """Of a recording of short_processes(), by the times that they printed."""
        truth = 100 * 0.3 / sum(map(float, re.findall(r"m([\d.]+)s", printed)))
        shares = {row["symbol"]: row["percent"] for row in self.report()["rows"]}
        self.assertAlmostEqual(shares["spin"], truth, delta=10)
        self.assertGreater(shares["[unsampled]"], 10)

        stacks = self.stacks()
        spin = sum(count for stack, count in stacks.items() if stack.endswith(";spin"))
        self.assertAlmostEqual(100 * spin / stacks.total(), truth, delta=10)

    def assert_nothing_overflowed(self, report: Any) -> None:
        """Of a recording whose period is uneven, as UNEVEN_CLOCK's is."""
        self.assertLess(report["lost"], report["received"] / 100)

    def copy(self, source: object, name: str) -> Path:
        (self.scratch / name).parent.mkdir(parents=True, exist_ok=True)
        return Path(shutil.copy(str(source), self.scratch / name))

    def open_to_nobody(self, name: str) -> Path:
        """Give the scratch folder to an ordinary user, with a copy of one of our programs."""
        os.chown(self.scratch, NOBODY, NOBODY)
        return self.copy(program(name), name)
