"""What pmud and perf make of the agent's streams."""
import os
import signal
import subprocess
from typing import Any

from profiling import (AS_NOBODY, HERE, MILLISECOND_CLOCK, SPLIT, WORKLOAD, needs_other_user,
                       needs_perf_events, short_processes)
from streams import StreamCase, needs_perf
from support import main, needs_root, program

AGENT = [program("pmud-agent"), "-e", MILLISECOND_CLOCK]
SYSTEM_CALLS = ["dd", "if=/dev/zero", "of=/dev/null", "bs=8k", "count=300000"]


@needs_perf_events
class Profiles(StreamCase):
    def setUp(self) -> None:
        super().setUp()
        self.stream = self.scratch / "stream"

    def profile(self, *args: object, **options: Any) -> str:
        """Record and load. Returns what the command and the agent printed."""
        done = self.call(*args, **options)
        self.load(self.stream)
        return done.stdout + done.stderr

    def agent(self, *args: object) -> list[object]:
        return [*AGENT, "-o", self.stream, *args]

    def test_a_pipe_into_pmud_is_the_whole_job(self) -> None:
        self.call("bash", "-o", "pipefail", "-c", '"${@:2}" | "$0" -d "$1" --from -',
                  program("pmud"), self.store, *AGENT, WORKLOAD, "split", 600)
        totals = self.samples()
        for name, share in SPLIT.items():
            self.assertAlmostEqual(100 * totals[name] / totals.total(), share, delta=4)

    @needs_perf
    def test_perf_agrees_on_functions_and_stacks(self) -> None:
        self.profile(*self.agent("-g", WORKLOAD, "split", 300))
        self.assert_perf_agrees(self.stream, list(SPLIT))
        # Only the samples in those functions themselves: perf may stop at the vDSO.
        script = self.perf(self.stream, "script", "-F", "ip,sym", "--no-inline")
        theirs = [sample.split()[1:6:2] for sample in script.split("\n\n")]
        for name in SPLIT:
            ours = sum(count for stack, count in self.stacks().items()
                       if stack.endswith(f";main;split;{name}"))
            self.assertGreater(ours, 20)
            self.assertAlmostEqual(theirs.count([name, "split", "main"]), ours, delta=2)

    @needs_perf
    def test_perf_agrees_on_several_events(self) -> None:
        self.profile(*self.agent("-e", "PAGE_FAULTS:10", WORKLOAD, "pages", 5000))
        names = self.perf(self.stream, "script", "-F", "event").split()
        self.assertAlmostEqual(names.count("PAGE_FAULTS:"), 500, delta=30)
        self.assertEqual(names.count("PAGE_FAULTS:"), self.report("-e", "PAGE_FAULTS")["received"])

    @needs_perf
    @needs_root
    def test_perf_agrees_on_the_kernel(self) -> None:
        self.profile(*self.agent("-g", *SYSTEM_CALLS))
        self.assert_perf_agrees(self.stream, self.kernel_functions())
        self.assertTrue(any("vfs_read;" in stack for stack in self.stacks()))

    def test_stacks_pass_through_the_vdso(self) -> None:
        self.profile(*self.agent("-g", WORKLOAD, "vdso", 200))
        stacks = self.folded("--image", "[vdso]")
        self.assertIn(";main;ask_the_time;", stacks)
        self.assertNotIn("[truncated]", stacks)

    @needs_root
    def test_a_process_that_was_running_has_names(self) -> None:
        workload = self.start(self.copy(HERE / "other", "earlier"), "wait", 200)
        self.ready(workload)
        agent = self.start(*self.agent("-s", "sh", "-c", "echo ready; read line"))
        self.ready(agent)
        self.finish(workload)
        self.finish(agent)
        self.load(self.stream)
        rows = self.report("--by", "pid,symbol")["rows"]
        self.assertEqual(next(row["symbol"] for row in rows if row["pid"] == workload.pid),
                         "other_spin")

    def test_metrics_arrive(self) -> None:
        self.profile(program("pmud-agent"), "-o", self.stream, "-c", "linux/generic",
                     "-M", "system", WORKLOAD, "pages", 2000)
        self.assertTrue(self.report()["metrics"])

    def test_a_file_that_did_not_run_gives_no_names(self) -> None:
        path = self.copy(HERE / "fixed", "program")
        self.call(*self.agent(path, "spin", 100))
        self.copy(HERE / "other", "program")
        self.load(self.stream)
        self.assertGreater(self.report()["received"], 50)
        self.assertEqual(self.samples()["other_spin"], 0)

    def test_a_slow_link_loses_only_samples_and_counts_them(self) -> None:
        # Both programs are linked at one address. Nothing is read until the first has ended.
        script = '"$0" deep 400; echo first; read line; exec "$1" spin 300'
        agent = self.start(*AGENT, "-g", "sh", "-c", script, HERE / "fixed", HERE / "other")
        assert agent.stdin and agent.stdout and agent.stderr
        next(line for line in agent.stderr if line == "first\n")
        with self.stream.open("wb") as output:
            reader = subprocess.Popen(["cat"], stdin=agent.stdout, stdout=output)
        agent.stdin.close()
        summary = agent.stderr.read()
        self.assertEqual((agent.wait(), reader.wait()), (0, 0))
        self.assertIn("the link is too slow", summary)
        self.load(self.stream)
        report = self.report("--by", "process,symbol")
        self.assertIn(f"{report['received']} samples sent ({report['lost']} lost)", summary)
        self.assertGreater(report["lost"], 200)
        # Time that a hypervisor takes gets no sample, and may or may not count as CPU time.
        self.assertAlmostEqual(report["received"] + report["lost"], 700, delta=140)
        self.assertEqual(report["unattributed"], 0)
        found = {(row["process"], row["symbol"]) for row in report["rows"]
                 if row["symbol"] in ("spin", "other_spin")}
        self.assertEqual(found, {("fixed", "spin"), ("other", "other_spin")})
        # Nor are the lost samples taken for time that got none.
        self.assertLess(report["events"][0]["unsampled"] / 1e6, report["lost"] / 3)

    def test_lost_mappings_give_no_wrong_name(self) -> None:
        # While the agent is stopped, the ring overflows, and the exec is lost with it.
        script = 'echo ready; read line; exec "$0" flood 20000 "$1" wait 300'
        agent = self.start(*self.agent("sh", "-c", script, HERE / "fixed", HERE / "other"))
        self.step_while_stopped(agent)
        size = self.stream.stat().st_size
        agent.send_signal(signal.SIGCONT)
        described = os.fsencode((HERE / "other").resolve())
        self.wait_for(lambda: described in self.stream.read_bytes()[size + 4096:])
        self.finish(agent)
        self.load(self.stream)
        self.assertEqual(self.samples()["spin"], 0)
        self.assertGreater(self.samples()["other_spin"], 200)

    def test_short_processes_keep_their_share_of_the_time(self) -> None:
        self.assert_true_shares(self.profile(program("pmud-agent"), "-o", self.stream,
                                             *short_processes(WORKLOAD)))

    @needs_other_user
    def test_short_processes_keep_their_share_for_an_ordinary_user(self) -> None:
        command = short_processes(self.copy(WORKLOAD, "workload"))
        self.assert_true_shares(self.profile(self.open_to_nobody("pmud-agent"), "-o", self.stream,
                                             *command, **AS_NOBODY))


if __name__ == "__main__":
    main()
