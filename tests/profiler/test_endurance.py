"""Slow checks: being killed at any moment, a store that stalls, and processes that come and go."""
import random
import sqlite3
import time
from contextlib import closing

from profiling import HERE, WORKLOAD, ProfilerCase, needs_perf_events
from support import main


@needs_perf_events
class Endurance(ProfilerCase):
    def test_kill_at_50_moments(self) -> None:
        moments = random.Random(9)
        workload = self.start(WORKLOAD, "spin", 10**7)
        self.record("true")
        worst = 0.0
        for number in range(50):
            launched = time.time()
            daemon = self.start(*self.pmud("-g", "--window", 1, "-p", workload.pid))
            # Every fifth is killed while it starts.
            time.sleep(moments.uniform(0, 4 if number % 5 else 0.03))
            daemon.kill()
            killed = time.time()
            daemon.wait()
            recording, = self.report()["recordings"]
            self.assertEqual(self.query("PRAGMA integrity_check"), [("ok",)])
            kept_until = max(launched, recording["ended"])
            worst = max(worst, killed - kept_until)
            if kept_until - launched > 0.5:
                self.assert_mostly("spin")
        print(f"at most {worst:.2f} s were missing")
        self.assertLess(worst, 2)

    def test_a_stalled_store_loses_nothing(self) -> None:
        workload = self.start(WORKLOAD, "steady", 10**7)
        # Three seconds at this rate fill the rings many times, but only a third of the queue.
        daemon = self.start_recording("-g", "-p", workload.pid, "--duration", 5,
                                      event="CPU_CLOCK:5923000")
        with closing(sqlite3.connect(self.store / "samples.db")) as other:
            other.execute("BEGIN IMMEDIATE")
            time.sleep(3)
        self.finish(daemon)
        self.assert_nothing_overflowed(self.report())

    def test_20000_processes_leave_memory_flat(self) -> None:
        script = ("for round in 1 2 3 4 5; do i=0; while [ $i -lt 4000 ]; do /bin/true; "
                  "i=$((i + 1)); done; echo ready; read x; done")
        # A window keeps each new address, whoever it belongs to, so windows must be short.
        command = self.pmud("--window", 1, "sh", "-c", script, event="CPU_CLOCK:237000")
        gauge = self.scratch / "heap"
        gauge.touch()
        daemon = self.start(HERE / "pmud_with_gauge", *command[1:], cwd=self.scratch)
        assert daemon.stdin
        sizes = []
        for _ in range(5):
            self.ready(daemon)
            # Processes are kept for two batches after they end.
            batches = len(gauge.read_text().split())
            self.wait_for(lambda: len(gauge.read_text().split()) > batches + 3)
            sizes.append(int(gauge.read_text().split()[-1]) // 1024)
            print(file=daemon.stdin, flush=True)
        self.assertEqual(daemon.wait(), 0)
        print("KiB in use after each 4,000 processes:", *sizes)
        report = self.report("--by", "pid")
        self.assertGreater(len(report["rows"]), 10000)
        self.assert_nothing_overflowed(report)
        self.assertLess(sizes[-1] - sizes[0], 1024)


if __name__ == "__main__":
    main()
