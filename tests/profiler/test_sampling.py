"""pmud's events and targets, live."""
import os
import re
import resource
import signal
from pathlib import Path

from profiling import (AS_NOBODY, HERE, SPLIT, UNEVEN_CLOCK, WORKLOAD, ProfilerCase,
                       needs_other_user, needs_perf_events, short_processes)
from support import SOURCE, main, needs_root


@needs_perf_events
class Targets(ProfilerCase):
    def test_known_split(self) -> None:
        self.record(WORKLOAD, "split", 1500, event="CPU_CLOCK:250000")
        totals = self.samples()
        for name, share in SPLIT.items():
            self.assertAlmostEqual(100 * totals[name] / totals.total(), share, delta=2)

    def test_200_children(self) -> None:
        self.record(WORKLOAD, "children", 200, event=UNEVEN_CLOCK)
        self.assert_mostly("spin")
        report = self.report("--by", "pid")
        self.assertGreaterEqual(len({row["pid"] for row in report["rows"]}), 200)
        self.assertEqual(report["received"], sum(row["samples"] for row in report["rows"]))
        self.assertEqual(report["unattributed"], 0)
        self.assert_nothing_overflowed(report)

    def test_attach_follows_old_and_new_threads_once(self) -> None:
        workload = self.start(WORKLOAD, "threads", 400)
        self.ready(workload)
        daemon = self.start_recording("-p", workload.pid)
        self.finish(workload)
        self.finish(daemon)
        rows = {(row["thread"], row["symbol"]): row["samples"]
                for row in self.report("--by", "thread,symbol")["rows"]}
        for key in ("workload", "half"), ("second", "three_tenths"), ("third", "fifth"):
            self.assertAlmostEqual(rows[key], 400, delta=150)

    def test_attach_after_the_main_thread_has_ended(self) -> None:
        # Only /proc leads to the deleted file.
        path = self.copy(WORKLOAD, "program")
        workload = self.start(path, "headless", 300)
        self.ready(workload)
        self.wait_for(lambda: "zombie" in Path(f"/proc/{workload.pid}/status").read_text())
        path.unlink()
        daemon = self.start_recording("-p", workload.pid)
        self.finish(workload)
        self.finish(daemon)
        self.assert_mostly("spin")

    def test_attach_covers_a_servers_workers(self) -> None:
        server = self.start("sh", "-c", '"$0" wait 300; exit', WORKLOAD)
        self.ready(server)
        daemon = self.start_recording("-p", server.pid)
        self.finish(server)
        self.finish(daemon)
        self.assert_mostly("spin")

    def test_short_processes_keep_their_share_of_the_time(self) -> None:
        done = self.tool("pmud", "-d", self.store, *short_processes(WORKLOAD))
        self.assertIn("got no sample", done.stderr)
        self.assert_true_shares(done.stdout)

    def test_recursion_1000_deep_is_whole(self) -> None:
        self.record("-g", WORKLOAD, "deep", 300)
        stack = self.stacks().most_common(1)[0][0]
        self.assertTrue(stack.endswith(";main;deep" + ";descend" * 1000 + ";spin"), stack[:200])
        self.assertNotIn("[truncated]", stack)

    def test_stacks_pass_through_the_vdso(self) -> None:
        self.record("-g", WORKLOAD, "vdso", 300)
        stacks = self.folded("--image", "[vdso]")
        self.assertIn(";main;ask_the_time;", stacks)
        self.assertNotIn("[truncated]", stacks)

    def test_each_process_has_its_cgroup(self) -> None:
        ours = re.search("^0::(.*)", Path("/proc/self/cgroup").read_text(), re.MULTILINE)
        if not ours:
            self.skipTest("it needs the unified hierarchy of cgroups")
        self.record(WORKLOAD, "children", 10)
        self.assert_mostly(ours[1], "cgroup")

    def test_exec_changes_the_image(self) -> None:
        # Both are linked at the same address.
        self.record(HERE / "fixed", "spin", 200, HERE / "other", "spin", 200)
        rows = {(row["process"], os.path.basename(row["image"]), row["symbol"]): row["samples"]
                for row in self.report("--by", "process,symbol")["rows"] if row["samples"] > 100}
        self.assertEqual(set(rows), {("fixed", "fixed", "spin"), ("other", "other", "other_spin")})

    @needs_root
    def test_system_wide_sees_a_process_that_was_running(self) -> None:
        workload = self.start(self.copy(HERE / "other", "earlier"), "wait", 300)
        self.ready(workload)
        daemon = self.start_recording("-s")
        self.finish(workload)
        daemon.send_signal(signal.SIGINT)
        self.finish(daemon)
        rows = self.report("-p", workload.pid)["rows"]
        self.assertEqual(rows[0]["symbol"], "other_spin")
        self.assertGreater(rows[0]["samples"], 150)

    def test_call_chains(self) -> None:
        self.record("-g", WORKLOAD, "steady", 200)
        stack = self.stacks().most_common(1)[0][0]
        self.assertTrue(stack.endswith(";deep_thread" + ";descend" * 18 + ";spin"), stack)

    def test_exit_status_is_passed_on(self) -> None:
        self.record("sh", "-c", "exit 7", status=7)
        self.record("sh", "-c", "kill -USR1 $$", status=128 + signal.SIGUSR1)
        self.assertIn("No such file", self.record("/no/such", status=127).stderr)
        self.record(self.write("text", "x"), status=126)
        self.assertEqual(self.rows_in("recordings"), 2)

    def test_the_command_inherits_nothing_of_ours(self) -> None:
        show = ["sh", "-c", "ulimit -n; ls /proc/self/fd; exec grep -E 'Sig[BI]' /proc/self/status"]
        self.assertEqual(self.record(*show).stdout, self.call(*show).stdout)

    def test_duration_ends_a_command(self) -> None:
        self.record("--duration", 0.2, "sleep", 600, timeout=60)

    def test_bad_usage(self) -> None:
        for args in (["-g"], ["-p", "1", "-s"], ["-p", "x"], ["-p", "2147483647"],
                     ["--max-size", "1", "-s"], ["--max-size", "5X", "-s"],
                     ["--duration", "nan", "-s"]):
            self.assertTrue(self.record(*args, status=2).stderr)
        self.assertFalse(self.store.exists())


@needs_perf_events
class Events(ProfilerCase):
    def fake(self, *args: object, status: int = 0, **environment: str) -> str:
        return self.call(HERE / "fake_pmud", "-d", self.store, *args, status=status,
                         env=os.environ | environment).stderr

    def test_the_default_falls_to_the_clock_and_says_so(self) -> None:
        self.assertIn("CPU clock", self.fake(WORKLOAD, "spin", 100))
        report = self.report()
        self.assertEqual([event["name"] for event in report["events"]], ["CPU_CLOCK"])
        self.assertIn("CPU clock", report["recordings"][0]["note"])
        self.assert_mostly("spin")

    def test_a_named_event_is_never_swapped(self) -> None:
        ran = self.scratch / "ran"
        self.assertIn("CYCLES", self.fake("-e", "CYCLES:100000", "touch", ran, status=1))
        self.assertFalse(ran.exists() or self.store.exists())

    def test_bad_specs(self) -> None:
        self.assertIn("PAGE_FAULTS", self.record("true", event="PAGE_FALTS", status=1).stderr)
        self.assertIn("10000", self.record("true", event="CPU_CLOCK:5", status=1).stderr)
        self.record("true", event=",", status=1)
        self.assertIn("max_sample_rate", self.record("-F", 10**9, "true", status=1).stderr)

    def test_several_events_with_counts_and_a_frequency(self) -> None:
        self.record("-F", 500, WORKLOAD, "pages", 20000, WORKLOAD, "spin", 400,
                    event="PAGE_FAULTS:100,cpu-clock:0:0:0:1")
        faults, clock = self.report()["events"]
        self.assertAlmostEqual(faults["samples"], 200, delta=5)
        self.assertEqual((clock["frequency"], clock["kernel"]), (500, False))
        self.assertAlmostEqual(clock["weight"], 400e6, delta=150e6)
        self.assertEqual(clock["time_running"], clock["time_enabled"])

    def test_metrics_are_stored_with_scales_and_inputs_as_numbers(self) -> None:
        self.write("events/test/cpu/events",
                   "event:1 counters:0,1 um:zero minimum:1 name:LINES : Lines\n")
        self.write("events/test/cpu/unit_masks", "name:zero type:mandatory default:0\n\t0x0 None\n")
        self.copy(SOURCE / "tests/guests/events/arm/cortex-a57/cpu", "events/test/cpu/cpu")
        self.write("events/test/cpu/traits", "event name:LINES scale:64\n")
        self.write("events/test/cpu/metrics", "input name:ways\n"
                   "metric name:bytes unit:B = LINES / #ways : Bytes for each way\n")
        self.fake("--events-dir", self.scratch / "events", "-c", "test/cpu", "--force-cpu",
                  "-M", "bytes", "--input", "ways=4", WORKLOAD, "pages", 20000,
                  FAKE_PMU_LOG=str(self.scratch / "log"))
        self.assertEqual(self.query("SELECT name, unit, formula FROM metrics"),
                         [("bytes", "B", "(LINES * 64) / 4")])

    def test_another_cpus_codes_are_refused(self) -> None:
        log = str(self.scratch / "log")
        self.assertIn("--force-cpu", self.fake("-c", "ppc64/power6", "-e", "PM_INST_CMPL:100000",
                                               "true", status=1, FAKE_PMU_LOG=log))
        self.record("-c", "ppc64/power6", "true", event="PAGE_FAULTS:1")

    def test_multiplexing_is_reported(self) -> None:
        events = "ITLB_ACCESSES,DTLB_ACCESSES,ICACHE_ACCESSES,CPU_CLOCK"
        messages = self.fake("-c", "mips/34K", "--force-cpu", "-e", events, WORKLOAD, "spin", 100,
                             FAKE_PMU_LOG=str(self.scratch / "log"), FAKE_PMU_SHARE="33")
        self.assertIn("multiplexed in 3 runs", messages)
        self.assertEqual(self.query("SELECT count(DISTINCT run) FROM events"), [(3,)])
        shares = [event["time_running"] / event["time_enabled"]
                  for event in self.report()["events"]]
        self.assertEqual([round(share, 1) for share in shares], [0.3, 0.3, 0.3, 1])

    def test_an_event_that_is_never_scheduled(self) -> None:
        self.assertIn("CYCLES was never scheduled", self.fake(
            "-c", "linux/generic", "-e", "CYCLES:1000000", WORKLOAD, "spin", 20,
            FAKE_PMU_LOG=str(self.scratch / "log"), FAKE_PMU_SHARE="0"))
        event, = self.report()["events"]
        self.assertEqual((event["time_enabled"] > 0, event["time_running"]), (True, 0))

    def test_kernel_losses_are_counted(self) -> None:
        daemon = self.start_recording(WORKLOAD, "wait", 0, WORKLOAD, "pages", 40000,
                                      WORKLOAD, "wait", 0, event="PAGE_FAULTS:1")
        self.step_while_stopped(daemon)
        daemon.send_signal(signal.SIGCONT)
        self.finish(daemon)
        report = self.report()
        self.assertGreater(report["lost"], 10000)
        self.assertAlmostEqual(report["received"] + report["lost"], 40500, delta=500)


@needs_other_user
class OrdinaryUser(ProfilerCase):
    def setUp(self) -> None:
        super().setUp()
        self.command = [self.open_to_nobody("pmud"), "-d", self.store]
        self.workload = self.copy(WORKLOAD, "workload")

    def test_profiles_their_own_command(self) -> None:
        done = self.call(*self.command, "-g", self.workload, "spin", 200, **AS_NOBODY)
        self.assertIn("user mode only", done.stderr)
        self.assert_mostly("spin")

    def test_short_processes_keep_their_share_of_the_time(self) -> None:
        done = self.call(*self.command, *short_processes(self.workload), **AS_NOBODY)
        self.assertIn("got no sample", done.stderr)
        self.assert_true_shares(done.stdout)

    def test_attaches_to_their_own_process(self) -> None:
        workload = self.start(self.workload, "spin", 60000, **AS_NOBODY)
        self.call(*self.command, "--duration", 1, "-p", workload.pid, **AS_NOBODY)
        self.assert_mostly("spin")

    def test_what_is_forbidden_names_the_setting(self) -> None:
        for status, args in ((2, ["-s"]), (2, ["-p", str(os.getpid())]),
                             (1, ["-e", "CPU_CLOCK:100000:0:1:1", "true"])):
            done = self.call(*self.command, *args, status=status, **AS_NOBODY)
            self.assertIn("perf_event_paranoid", done.stderr)

    def test_rings_shrink_until_nothing_fits(self) -> None:
        def forbid_locking() -> None:
            resource.setrlimit(resource.RLIMIT_MEMLOCK, (0, 0))

        # Each pmud takes what is left of the user's allowance.
        for started in range(64):
            daemon = self.start(*self.command, "-d", self.scratch / str(started), self.workload,
                                "wait", 100, preexec_fn=forbid_locking, **AS_NOBODY)
            assert daemon.stdout
            if not daemon.stdout.readline():
                break
            self.addCleanup(self.finish, daemon)
        self.assertGreater(started, 1)
        self.assertIn("RLIMIT_MEMLOCK", self.finish(daemon, status=2))


if __name__ == "__main__":
    main()
