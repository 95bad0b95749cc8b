"""What a target covers, and when it ends."""
import json
import os
import signal
import subprocess
import unittest
from pathlib import Path
from typing import Any

from counting import CPUS, HERE, PAGES, CountingCase, needs_two_cpus, pages_on
from profiling import WORKLOAD, is_running, needs_perf_events
from support import main, needs_root, program


@needs_perf_events
class Targets(CountingCase):
    def paused(self, script: str) -> subprocess.Popen[str]:
        """A shell whose grandchild already exists, and runs the script after a line of input."""
        child = self.start("sh", "-c", f"( (echo ready; read line; {script}); true); true")
        self.ready(child)
        return child

    def attached(self, event: str, children: list[subprocess.Popen[str]], *args: object) -> Any:
        """The total of an event in paused children, from when they go on until they end."""
        counter = self.start(program("pmucount"), "-e", event, "-I", 10, "--json", "-p",
                             ",".join(str(child.pid) for child in children), *args)
        assert counter.stdout
        first = counter.stdout.readline()
        for child in children:
            self.finish(child)
        return sum(row["count"] for row in json.loads(first + counter.stdout.read()))

    def test_existing_descendants_are_covered(self) -> None:
        total = self.attached("FAULTS", [self.paused(f"{WORKLOAD} pages 10000")])
        self.assertAlmostEqual(total, 10200, delta=200)

    def test_several_processes_count_once_each_until_the_last_ends(self) -> None:
        children = [self.paused(f"{WORKLOAD} pages 10000") for _ in range(2)]
        self.assertAlmostEqual(self.attached("FAULTS", children, "-p", children[0].pid), 20400,
                               delta=400)

    def test_the_main_thread_may_have_ended(self) -> None:
        child = self.start(HERE / "main_thread_gone")
        self.ready(child)
        self.assertGreater(self.attached("TASK_CLOCK", [child]), 190e6)

    @needs_two_cpus
    def test_processes_on_chosen_cpus(self) -> None:
        child = self.paused(f"{pages_on(CPUS[0], 5000)}; {pages_on(CPUS[1], 20000)}")
        self.assertAlmostEqual(self.attached("FAULTS", [child], "--cpus", CPUS[0]), 5400, delta=400)

    def test_a_command_beside_a_process_only_sets_the_time(self) -> None:
        row, = self.count("-e", "FAULTS", "-p", self.paused("true").pid, *PAGES)
        self.assertLess(row["count"], 100)

    @needs_root
    def test_whole_cpus_during_a_command(self) -> None:
        rows = self.count("-e", "CPU_CLOCK,duration_time", "--cpus", CPUS[0], "-A", "sleep", 0.2)
        self.assertEqual([row.get("cpu") for row in rows], [CPUS[0], None])
        self.assertGreater(rows[0]["count"], 199e6)
        self.assertAlmostEqual(rows[0]["count"], rows[1]["count"], delta=rows[1]["count"] / 2)
        self.tool("pmucount", "-e", "FAULTS", "-s", "sh", "-c", "exit 3", status=3)

    @needs_root
    def test_a_cgroup(self) -> None:
        name = f"pmudb-test-{os.getpid()}"
        for mount in "perf_event", "unified", ".":
            group = Path("/sys/fs/cgroup", mount, name)
            if os.access(group.parent / "cgroup.procs", os.W_OK):
                break
        else:
            raise unittest.SkipTest("it needs to make a cgroup")
        group.mkdir()
        self.addCleanup(group.rmdir)
        script = (f"{WORKLOAD} pages 20000; echo $$ > {group}/cgroup.procs; "
                  f"exec {WORKLOAD} pages 5000")
        for path in name, group:
            row, = self.count("-e", "FAULTS", "--cgroup", path, "sh", "-c", script)
            self.assertAlmostEqual(row["count"], 5100, delta=100)

    def test_bad_targets(self) -> None:
        for args, words in {"-p 1,x": "--pid", "-p 1,": "--pid", "-p 1 -s": "excludes",
                            "--cpus 3-1": "a list such as", "--cpus 0-": "a list such as",
                            "--cpus 60000": "no CPU 60000",
                            "-p 1000000000": "no process",
                            f"--cgroup {self.scratch}": "there is no cgroup"}.items():
            self.assertIn(words, self.tool("pmucount", *args.split(), status=2).stderr)

    def test_a_daemon_is_pointed_out_and_left_alone(self) -> None:
        done = self.tool("pmucount", "-e", "FAULTS", "sh", "-c", "sleep 60 >&- 2>&- & echo $!")
        daemon = int(done.stdout)
        self.assertTrue(is_running(daemon))
        os.kill(daemon, signal.SIGKILL)
        self.assertIn(f"left process {daemon} running", done.stderr)

    def test_our_own_earlier_children_are_not_the_commands(self) -> None:
        done = self.call("sh", "-c", f"sleep 60 >&- 2>&- & echo $!; exec {program('pmucount')} "
                         "-e FAULTS --duration 0.1 sleep 60")
        self.assertTrue(is_running(int(done.stdout)))
        os.kill(int(done.stdout), signal.SIGKILL)
        self.assertNotIn("left", done.stderr)

    def test_the_duration_ends_children_and_daemons(self) -> None:
        for ending in "wait", "true":
            done = self.tool("pmucount", "-e", "FAULTS", "--duration", 1, "sh", "-c",
                             f"setsid sleep 600 >&- 2>&- & echo $!; {ending}")
            self.wait_for(lambda: not is_running(int(done.stdout)))

    def test_with_a_duration_a_daemon_is_measured_to_its_end(self) -> None:
        row, = self.count("-e", "FAULTS", "--duration", 600, "sh", "-c",
                          f"(sleep 0.1; {WORKLOAD} pages 10000) &")
        self.assertAlmostEqual(row["count"], 10300, delta=300)


if __name__ == "__main__":
    main()
