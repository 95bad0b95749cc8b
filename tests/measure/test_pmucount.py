"""pmucount, live and on a pretended PMU."""
import json
import os
import shutil
import unittest
from typing import Any

from profiling import (AS_NOBODY, HERE, WORKLOAD, ProfilerCase, needs_other_user,
                       needs_perf_events, needs_root)
from support import program

PAGES = [WORKLOAD, "pages", 10000]
THREE_RUNS = ["-c", "mips/34K", "--force-cpu", "-e", "ITLB_ACCESSES DTLB_ACCESSES ICACHE_ACCESSES"]


@needs_perf_events
class Counting(ProfilerCase):
    def count(self, *args: object) -> Any:
        return json.loads(self.tool("pmucount", "--json", *args).stdout)

    def fake(self, *args: object, share: int = 100) -> str:
        self.log = self.scratch / "log"
        settings = {"FAKE_PMU_LOG": str(self.log), "FAKE_PMU_SHARE": str(share)}
        return self.call(HERE / "fake_pmucount", *args, env=os.environ | settings).stdout

    def test_totals_include_children(self) -> None:
        faults, clock = self.count("-e", "PAGE_FAULTS", "-e", "task-clock,FAULTS", *PAGES,
                                   WORKLOAD, "children", 5)
        self.assertEqual((faults["name"], clock["name"]), ("PAGE_FAULTS", "TASK_CLOCK"))
        self.assertAlmostEqual(faults["count"], 10400, delta=400)
        self.assertGreater(clock["count"], 100e6)
        self.assertEqual(faults["time_running"], faults["time_enabled"])

    def test_output_file_and_exit_status(self) -> None:
        path = self.scratch / "counts"
        done = self.tool("pmucount", "-e", "FAULTS", "--json", "-o", path, "sh", "-c",
                         "echo hello; exit 3", status=3)
        self.assertEqual(done.stdout, "hello\n")
        self.tool("pmucount", "-e", "FAULTS", "-o", path, "/no/such", status=127)
        self.assertGreater(json.loads(path.read_text())[0]["count"], 0)
        self.assertEqual(list(self.scratch.iterdir()), [path])

    def test_intervals_add_up(self) -> None:
        rows = self.count("-e", "PAGE_FAULTS", "-I", 20, *PAGES, WORKLOAD, "spin", 300)
        self.assertGreater(len(rows), 3)
        self.assertEqual([row["time"] for row in rows], sorted(row["time"] for row in rows))
        self.assertAlmostEqual(sum(row["count"] for row in rows), 10200, delta=200)

    def test_attach_counts_each_thread_once(self) -> None:
        workload = self.start(WORKLOAD, "threads", 200)
        self.ready(workload)
        # This copy also has no pidfd, like a kernel before 5.3.
        counter = self.start(HERE / "fake_pmucount", "-e", "TASK_CLOCK", "-I", 50, "-p",
                             workload.pid)
        assert counter.stdout
        # Its threads may still have been on their way to sleep.
        self.assertLess(int(counter.stdout.readline().split()[1]), 10e6)
        self.finish(workload)
        self.assertAlmostEqual(sum(int(line.split()[1]) for line in counter.stdout), 650e6,
                               delta=100e6)

    @needs_root
    def test_system_wide(self) -> None:
        clock, = self.count("-e", "CPU_CLOCK", "-s", "--duration", 0.2)
        self.assertGreater(clock["count"], 190e6 * os.sysconf("SC_NPROCESSORS_ONLN"))

    @needs_other_user
    def test_an_ordinary_user(self) -> None:
        done = self.call(self.open_to_nobody("pmucount"), "-e", "FAULTS", "true", **AS_NOBODY)
        self.assertRegex(done.stdout, r"[1-9]\d*  PAGE_FAULTS  \(user mode\)")

    def test_multiplexed_counts_are_scaled(self) -> None:
        for row in json.loads(self.fake("--json", *THREE_RUNS, *PAGES, share=25)):
            self.assertAlmostEqual(row["count"], 10100, delta=100)
            self.assertAlmostEqual(row["raw_count"], 2525, delta=25)
        self.assertEqual(self.log.read_text().count("leader"), 3)
        self.assertIn("counted 25.0% of the time", self.fake(*THREE_RUNS, "true", share=25))

    def test_never_scheduled_is_not_zero(self) -> None:
        self.assertRegex(self.fake(*THREE_RUNS, "true", share=0), "never scheduled  ITLB_ACCESSES")
        rows = json.loads(self.fake("--json", *THREE_RUNS, "true", share=0))
        self.assertEqual([row["count"] for row in rows], [None] * 3)
        self.assertNotIn("pmu_events_total{",
                         self.fake("--format", "prometheus", *THREE_RUNS, "true", share=0))

    def test_repeat_runs(self) -> None:
        lines = self.fake("--repeat-runs", *THREE_RUNS, "echo", "ran").splitlines()
        self.assertEqual(lines[:3], ["ran"] * 3)
        self.assertEqual([int(line.split()[0]) > 0 for line in lines[3:]], [True] * 3)
        self.assertEqual(len(set(self.log.read_text().splitlines())), 3)
        self.tool("pmucount", "--repeat-runs", "-s", status=2)

    def test_a_run_is_one_group_with_the_restricted_event_first(self) -> None:
        self.fake("-c", "mips/24K", "--force-cpu", "-e", "CYCLES ICACHE_MISSES", "true")
        self.assertEqual(self.log.read_text().splitlines(), ["0x89 leader", "0 member"])

    def test_prometheus_file_is_replaced_whole(self) -> None:
        path = self.scratch / "pmu.prom"
        workload = self.start(WORKLOAD, "spin", 60000)
        counter = self.start(program("pmucount"), "-e", "TASK_CLOCK,FAULTS", "-I", 10, "--format",
                             "prometheus", "-o", path, "-p", workload.pid)
        self.wait_for(path.exists)
        seen = [0]

        def has_grown() -> bool:
            lines = path.read_text().splitlines()
            self.assertEqual(len(lines), 12)
            seen.append(int(lines[2].split()[1]))
            return len(set(seen)) > 10

        self.wait_for(has_grown)
        self.assertEqual(seen, sorted(seen))
        counter.terminate()
        self.finish(counter)
        self.assertEqual(list(self.scratch.iterdir()), [path])

    @unittest.skipUnless(shutil.which("promtool"), "promtool is absent")
    def test_promtool_accepts_the_metrics(self) -> None:
        text = self.tool("pmucount", "-e", "FAULTS,FAULTS:0:0:0:1,CPU_CLOCK", "--format",
                         "prometheus", "true").stdout
        self.assertIn('pmu_events_total{event="PAGE_FAULTS",mode="user"} ', text)
        self.call("promtool", "check", "metrics", input=text)


if __name__ == "__main__":
    unittest.main()
