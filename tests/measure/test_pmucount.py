"""pmucount, live and on a pretended PMU."""
import csv
import json
import os
import statistics
import unittest

from counting import CPUS, HERE, PAGES, CountingCase, by_name, needs_two_cpus, pages_on
from profiling import AS_NOBODY, WORKLOAD, needs_other_user, needs_perf_events
from support import main, needs, needs_root, program, succeeds

THREE_RUNS = ["-c", "mips/34K", "--force-cpu", "-e", "ITLB_ACCESSES DTLB_ACCESSES ICACHE_ACCESSES"]


@needs_perf_events
class Counting(CountingCase):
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

    def test_counts_stay_out_of_a_commands_output(self) -> None:
        done = self.tool("pmucount", "-e", "FAULTS", "echo", "data")
        self.assertEqual(done.stdout, "data\n")
        self.assertRegex(done.stderr, r"\d  PAGE_FAULTS")

    def test_the_usual_counts(self) -> None:
        rows = by_name(self.count(*PAGES, WORKLOAD, "spin", 200))
        self.assertEqual(list(rows)[:6], ["TASK_CLOCK", "CONTEXT_SWITCHES", "CPU_MIGRATIONS",
                                          "PAGE_FAULTS", "CYCLES", "INSTRUCTIONS"])
        clock, elapsed, user, system = (rows[name]["count"] for name in (
            "TASK_CLOCK", "duration_time", "user_time", "system_time"))
        self.assertGreater(user + system, 190e6)
        self.assertLess(user + system, elapsed * 1.05)
        self.assertAlmostEqual(rows["cpus_used"]["value"], clock / elapsed, places=6)

    def test_an_unavailable_event_stands_beside_the_others(self) -> None:
        text = self.fake("-e", "{CYCLES,INSTRUCTIONS},FAULTS", "true", lacks=0)
        self.assertRegex(text, r"unavailable  CYCLES  \(this machine has no counter for it\)\n"
                               r" +[1-9]\d*  INSTRUCTIONS.*\n +[1-9]\d*  PAGE_FAULTS")
        self.assertIsNone(self.fake_rows("-e", "CYCLES,FAULTS", "true", lacks=0)["CYCLES"]["count"])
        self.assertIn("cannot open CYCLES",
                      self.modelled("-e", "CYCLES", "true", lacks=0, status=1).stderr)

    @unittest.skipUnless(succeeds("perf", "stat", "-e", "faults", "true"), "perf is absent")
    def test_software_events_agree_with_perf_stat(self) -> None:
        events = "page-faults,minor-faults,task-clock,context-switches"
        command = ["sh", "-c",
                   f"sleep 0.05; {WORKLOAD} pages 10000; sleep 0.05; {WORKLOAD} spin 100"]
        # Inside perf, both count the same run, and perf counts pmucount's own work too.
        done = self.call("perf", "stat", "-x,", "-e", events, program("pmucount"), "-e", events,
                         "--json", "-o-", *command)
        theirs = [float(line.split(",")[0]) for line in done.stderr.splitlines()[-4:]]
        faults, minor, clock, switches = (row["count"] for row in json.loads(done.stdout))
        self.assertTrue(100 < clock / 1e6 <= theirs[2], (clock, theirs))
        if switches is not None:
            self.assertTrue(2 <= switches <= theirs[3], (switches, theirs))
        done = self.call("perf", "stat", "-x,", "-e", events, *command)
        theirs = [float(line.split(",")[0]) for line in done.stderr.splitlines()[-4:]]
        self.assertAlmostEqual(faults, theirs[0], delta=30)
        self.assertAlmostEqual(minor, theirs[1], delta=30)

    def test_repeats_give_the_mean_and_its_standard_error(self) -> None:
        state = self.write("pages", "10000")
        script = f"n=$(cat {state}); echo $((n + 10000)) > {state}; exec {WORKLOAD} pages $n"
        row, = self.count("-e", "FAULTS", "-r", 3, "sh", "-c", script)
        self.assertAlmostEqual(row["count"], 20200, delta=200)
        error = statistics.stdev([10000, 20000, 30000]) / 3 ** 0.5
        self.assertAlmostEqual(row["spread"], 100 * error / row["count"], delta=0.2)
        self.tool("pmucount", "-r", 2, "-s", status=2)

    @needs_two_cpus
    def test_each_cpu_has_its_own_count(self) -> None:
        rows = self.count("-e", "FAULTS", "--per-cpu", "sh", "-c",
                          f"{pages_on(CPUS[0], 5000)}; {pages_on(CPUS[1], 20000)}")
        counts = {row["cpu"]: row["count"] for row in rows}
        self.assertAlmostEqual(counts[CPUS[0]], 5400, delta=400)
        self.assertAlmostEqual(counts[CPUS[1]], 20400, delta=400)

    def test_csv(self) -> None:
        self.device("cpu", {"type": 4, "format/event": "config:0-7", "format/umask": "config:8-15"})
        text = self.fake("--csv", "-e", "cpu/event=1,umask=2/,CYCLES", *PAGES, lacks=0)
        odd, absent = csv.DictReader(text.splitlines())
        self.assertEqual((odd["kind"], odd["name"]), ("event", "cpu/event=1,umask=2/"))
        self.assertAlmostEqual(int(odd["value"]), 10100, delta=100)
        self.assertEqual((absent["value"], absent["reason"]),
                         ("", "this machine has no counter for it"))

    def test_intervals_add_up(self) -> None:
        rows = self.count("-e", "PAGE_FAULTS", "-I", 20, *PAGES, WORKLOAD, "spin", 300)
        self.assertGreater(len(rows), 3)
        self.assertEqual([row["time"] for row in rows], sorted(row["time"] for row in rows))
        self.assertAlmostEqual(sum(row["count"] for row in rows), 10200, delta=200)

    def test_attach_counts_each_thread_once(self) -> None:
        # The clock includes time that a hypervisor takes, so the limit is a count of the same run.
        whole = self.start(program("pmucount"), "-e", "TASK_CLOCK", "sh", "-c",
                           f'printf "$$ "; exec {WORKLOAD} threads 200')
        pid, = self.ready(whole)
        # This copy also has no pidfd, like a kernel before 5.3.
        counter = self.start(HERE / "pmucount", "-e", "TASK_CLOCK", "-I", 50, "-p", pid)
        assert counter.stdout
        counter.stdout.readline()
        limit = next(int(line.split()[0]) for line in self.finish(whole).splitlines()
                     if "TASK_CLOCK" in line)
        awake = sum(int(line.split()[1]) for line in counter.stdout)
        self.assertTrue(590e6 < awake < 1.02 * limit, (awake, limit))

    @needs_root
    def test_system_wide(self) -> None:
        clock, = self.count("-e", "CPU_CLOCK", "-s", "--duration", 0.2)
        self.assertGreater(clock["count"], 190e6 * os.sysconf("SC_NPROCESSORS_ONLN"))

    @needs_other_user
    def test_an_ordinary_user(self) -> None:
        done = self.call(self.open_to_nobody("pmucount"), "true", **AS_NOBODY)
        self.assertRegex(done.stderr, r"[1-9]\d*  PAGE_FAULTS  \(user mode\)")
        # In user mode alone they would count 0.
        self.assertIn("unavailable  CONTEXT_SWITCHES  (permission denied)", done.stderr)

    def test_multiplexed_counts_are_scaled(self) -> None:
        for row in json.loads(self.fake("--json", *THREE_RUNS, *PAGES, share=25)):
            self.assertAlmostEqual(row["count"], 10100, delta=100)
            self.assertAlmostEqual(row["raw_count"], 2525, delta=25)
        self.assertEqual(" ".join(self.opened).count("leader"), 3)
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
        self.assertEqual(len(set(self.opened)), 3)
        self.tool("pmucount", "--repeat-runs", "-s", status=2)

    def test_a_run_is_one_group_with_the_restricted_event_first(self) -> None:
        self.fake("-c", "mips/24K", "--force-cpu", "-e", "CYCLES ICACHE_MISSES", "true")
        self.assertEqual(self.opened, ["0x89 leader", "0 member"])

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

    @needs("promtool")
    def test_promtool_accepts_the_metrics(self) -> None:
        text = self.tool("pmucount", "-e", "FAULTS,FAULTS:0:0:0:1,CPU_CLOCK", "--format",
                         "prometheus", "-o-", "true").stdout
        self.assertIn('pmu_events_total{event="PAGE_FAULTS",mode="user"} ', text)
        self.call("promtool", "check", "metrics", input=text)


if __name__ == "__main__":
    main()
