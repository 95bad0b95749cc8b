"""What perf itself writes, here and on other machines."""
import os
import shutil
import struct
import subprocess
import unittest
from collections import Counter
from pathlib import Path

from made import StreamCase
from profiling import HERE, WORKLOAD, needs_namespaces
from support import SHARED, main, needs_root, needs_shared, program, succeeds

needs_perf = unittest.skipUnless(succeeds("perf", "record", "-BNo", os.devnull, "true"),
                                 "perf is absent, or may not record")
CLOCK = ["-e", "cpu-clock"]
QUICK = ["--no-bpf-event", "-N"]


@needs_shared
class Captures(StreamCase):
    def test_mips_and_power(self) -> None:
        for name in ("mipsel", "ppc64el"):
            folder = self.scratch / name
            shutil.unpack_archive(SHARED / "samples" / "captures" / f"{name}.tar.xz", folder)
            self.tool("pmud", "-d", self.store, "--from", folder / "calls.data",
                      "--sysroot", folder / "sysroot")
            stacks = self.stacks()
            parse, render = (sum(count for stack, count in stacks.items()
                                 if stack.endswith(f";main;{caller};spin"))
                             for caller in ("parse", "render"))
            self.assertEqual(parse + render, self.samples()["spin"])
            # Three standard errors of some 400 samples.
            self.assertAlmostEqual(parse / (parse + render), 0.75, delta=0.065)
            self.assertGreater(self.samples()["compare"], 30)
            self.assertTrue(all(";main;sort;" in stack for stack in stacks
                                if stack.endswith(";compare")))


@needs_perf
class Perf(StreamCase):
    def setUp(self) -> None:
        super().setUp()
        self.data = self.scratch / "perf.data"
        self.env = os.environ | {"HOME": str(self.scratch)}

    def perf_record(self, *options: str, command: tuple[object, ...] = (WORKLOAD, "children", 60),
                    cache: bool = False) -> None:
        shutil.rmtree(self.data, ignore_errors=True)
        self.data.unlink(missing_ok=True)
        line = ["perf", "record", *QUICK[:2 - cache], "-o", str(self.data), *options, "--",
                *map(str, command)]
        done = subprocess.run(line, capture_output=True, env=self.env)
        if done.returncode:
            self.skipTest(f"this perf cannot record with {options}")
        if "-" in options:
            self.data.write_bytes(done.stdout)

    def load_data(self, source: Path | None = None, status: int = 0) -> str:
        return self.tool("pmud", "-d", self.store, "--from", source or self.data, env=self.env,
                         status=status).stderr

    def assert_agrees(self, *options: str) -> None:
        """Each function of the workload has perf's weight, and so has each process."""
        # After a loss we withhold the names of new processes, which perf guesses.
        for _ in range(10):
            self.perf_record(*options)
            if "perf lost records" not in self.load_data():
                break
        lines = self.call("perf", "script", "-i", self.data, "-G", "-F", "pid,period,ip,sym,dso",
                          env=self.env).stdout.splitlines()
        rows = [line.split() for line in lines]
        theirs: Counter[object] = Counter()
        ours: Counter[object] = Counter()
        for row in rows:
            theirs[max(int(row[0]), 0)] += int(row[1])
            if row[-1] == f"({WORKLOAD})" and row[3] in ("spin", "now", "children"):
                theirs[row[3]] += int(row[1])
        for found in self.report("--by", "pid")["rows"]:
            ours[max(found["pid"] or 0, 0)] += found["weight"]
        for found in self.report()["rows"]:
            if found["image"] == str(WORKLOAD) and found["symbol"] in theirs:
                ours[found["symbol"]] += found["weight"]
        self.assertIn("spin", theirs)
        self.assertEqual((ours - theirs, theirs - ours), ({}, {}))

    def test_options(self) -> None:
        for options in (CLOCK, CLOCK + ["-g"], CLOCK + ["--call-graph", "dwarf", "-F", "500"],
                        CLOCK + ["-z", "-g"], CLOCK + ["-s"], CLOCK + ["-B"], CLOCK + ["-o", "-"],
                        CLOCK + ["-z", "-o", "-"], CLOCK + ["-k", "monotonic"],
                        CLOCK + ["--buildid-mmap"], CLOCK + ["--threads"],
                        CLOCK + ["--threads", "-z"], CLOCK + ["-c", "500000"],
                        CLOCK + ["-d", "-W", "-I", "-R", "--sample-cpu", "--switch-events"],
                        ["-e", "cpu-clock:u,page-faults/period=3,call-graph=fp/"],
                        ["-e", "{cpu-clock,page-faults}"]):
            with self.subTest(options=options):
                self.assert_agrees(*options)

    def test_a_group_that_is_read_at_its_leaders_samples(self) -> None:
        self.perf_record("-e", "{cpu-clock,page-faults}:S", command=(WORKLOAD, "pages", 20000))
        self.load_data()
        theirs: Counter[str] = Counter()
        for line in self.call("perf", "script", "-i", self.data, "-F",
                              "period,event").stdout.splitlines():
            theirs[line.split()[1][:-1].upper().replace("-", "_")] += int(line.split()[0])
        self.assertEqual({event["name"]: event["weight"] for event in self.report()["events"]},
                         theirs)

    @needs_root
    def test_the_whole_system(self) -> None:
        self.assert_agrees("-a", *CLOCK)

    @needs_root
    def test_kernel_names_need_no_option(self) -> None:
        listed = [line.split() for line in Path("/proc/kallsyms").read_text().splitlines()]
        for option, cache in ("-q", False), ("-B", False), ("-o -", False), ("-q", True):
            self.perf_record(*CLOCK, *option.split(), command=(WORKLOAD, "pages", 50000),
                             cache=cache)
            self.load_data()
            name = self.report("--image", "[kernel]")["rows"][0]["symbol"]
            # perf may choose another of the function's names.
            addresses = {words[0] for words in listed if words[2] == name}
            names = {words[2] for words in listed if words[0] in addresses}
            theirs = self.call("perf", "script", "-i", self.data, "-F", "ip,sym",
                               env=self.env).stdout.split()
            self.assertEqual(self.samples()[name], sum(map(theirs.count, names)))

    def test_dwarf_stacks_are_whole(self) -> None:
        self.perf_record(*CLOCK, "--call-graph", "dwarf", "-F", "500",
                         command=(WORKLOAD, "split", 300))
        self.load_data()
        spinning = [stack for stack in self.stacks() if stack.endswith(";half")]
        self.assertTrue(spinning and all(";_start;" in stack and ";main;split;" in stack
                                         for stack in spinning), spinning)

    def test_a_program_that_was_replaced_gives_no_names(self) -> None:
        for first, second in (("fixed", "other"), ("bare", "other_bare")):
            for options in (["-o", "-"], ["-q"]):
                self.perf_record(*CLOCK, *options,
                                 command=(self.copy(HERE / first, "app"), "spin", 100))
                self.load_data()
                self.assert_mostly("spin")
                self.copy(HERE / second, "app")
                self.assertIn("has changed", self.load_data())
                self.assertNotIn("other_spin", self.samples())
                subprocess.run([program("pmud"), "-d", self.store, "--from", "-"], check=True,
                               input=self.data.read_bytes(), capture_output=True)
                self.assertNotIn("other_spin", self.samples())

    def test_nor_does_one_that_was_replaced_during_the_recording(self) -> None:
        app = self.copy(HERE / "fixed", "app")
        self.perf_record(*CLOCK, command=(
            "sh", "-c", f"{app} spin 300; cp {HERE / 'other'} {app}; {app} spin 100"))
        self.assertIn("changed while", self.load_data())
        self.assertGreater(self.samples()["[unknown]"], 2 * self.samples()["other_spin"])
        self.assertGreater(self.samples()["other_spin"], 50)

    def test_a_link_to_a_program_is_no_change(self) -> None:
        for clock in (["-q"], ["-k", "monotonic"]):
            self.perf_record(*CLOCK, *clock, "-B",
                             command=(self.copy(HERE / "fixed", "app"), "spin", 100))
            os.link(self.scratch / "app", self.scratch / f"link{clock[0]}")
            self.load_data()
            self.assert_mostly("spin")

    def test_perfs_own_copy_of_it_still_does(self) -> None:
        self.perf_record(*CLOCK, command=(self.copy(HERE / "fixed", "app"), "spin", 100),
                         cache=True)
        (self.scratch / "app").unlink()
        self.load_data()
        self.assert_mostly("spin")

    def test_a_cut_file_of_this_machine_needs_no_option(self) -> None:
        self.perf_record(*CLOCK, command=(WORKLOAD, "spin", 300))
        start, size = struct.unpack_from("=QQ", self.data.read_bytes(), 40)
        os.truncate(self.data, (start + size * 2 // 3) | 1)
        self.assertIn("cut short", self.load_data())
        self.assert_mostly("spin")

    @needs_root
    @needs_namespaces
    def test_a_tracepoint_in_both_formats(self) -> None:
        for output in (f"-o {self.data}", f"-o - > {self.data}"):
            if subprocess.run(["unshare", "-m", "sh", "-c",
                               "mount -t tracefs none /sys/kernel/tracing"
                               f" && perf record -N -e sched:sched_process_exec {output} true"],
                              capture_output=True).returncode:
                self.skipTest("this kernel has no tracepoints")
            self.load_data()
            self.assertEqual([(row["event"], row["samples"]) for row in self.report()["rows"]],
                             [("sched:sched_process_exec", 1)])

    def test_counts_are_refused(self) -> None:
        self.call("perf", "stat", "record", "-e", "task-clock,page-faults", "-o", self.data, "true")
        self.assertIn("perf stat", self.load_data(status=2))


if __name__ == "__main__":
    main()
