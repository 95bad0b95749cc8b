"""pmudb import --install, and how the programs find what it adds."""
import os
import tarfile
import unittest
from pathlib import Path

from conversions import ConversionCase, contents
from support import SOURCE, main, needs_root, program, succeeds

ZEN = "processor\t: 0\nvendor_id\t: AuthenticAMD\ncpu family\t: 26\nmodel\t\t: 2\n"
CAN_MOUNT = os.geteuid() == 0 and succeeds(
    "unshare", "-m", "mount", "--bind", "/proc/version", "/proc/cpuinfo")


class Install(ConversionCase):
    def setUp(self) -> None:
        super().setUp()
        self.user = self.scratch / "data/pmudb/events"
        self.system = self.scratch / "system"
        self.system.mkdir(mode=0o755)
        (self.scratch / "tmp[1]").mkdir()
        self.env = os.environ | {"XDG_DATA_HOME": str(self.scratch / "data"),
                                 "PMUDB_SYSTEM_EVENTS": str(self.system),
                                 "TMPDIR": str(self.scratch / "tmp[1]")}
        self.linux = self.scratch / "linux"
        arch = "linux/tools/perf/pmu-events/arch"
        self.write(f"{arch}/x86/mapfile.csv", "AuthenticAMD-25-[[:xdigit:]]+,v1,older,core\n"
                                              "AuthenticAMD-26-[[:xdigit:]]+,v1,newer,core\n")
        for model in ("x86/older", "x86/newer", "test/soc"):
            self.write_json(f"{arch}/{model}/a.json",
                            {"EventName": f"{Path(model).name}_event", "EventCode": "0x76"})

    def run_here(self, name: str, *args: object, status: int = 0) -> str:
        done = self.tool(name, *args, status=status, env=self.env)
        return done.stdout + done.stderr

    def run_on(self, cpuinfo: str, *args: object, status: int = 0) -> str:
        done = self.call("unshare", "-m", "sh", "-c",
                         'mount --bind "$0" /proc/cpuinfo && exec "$@"',
                         self.write("cpuinfo", cpuinfo), program("pmudb"), *args,
                         status=status, env=self.env)
        return done.stdout + done.stderr

    def tarball(self) -> Path:
        with tarfile.open(self.scratch / "linux.tar.gz", "w:gz") as archive:
            archive.add(self.linux, "linux-9.9")
        return self.scratch / "linux.tar.gz"

    def test_every_program_has_them_beside_the_built_in_ones(self) -> None:
        self.run_here("pmudb", "import", "--install", "--user", self.tarball())
        self.assertEqual(sorted(os.listdir(self.user / "x86")), ["newer", "older"])
        self.assertEqual(os.listdir(self.user), ["x86"])
        self.assertEqual(os.listdir(self.scratch / "tmp[1]"), [])
        self.assertRegex(self.run_here("pmudb", "cpus"), "(?s)mips/74K.*x86/newer")
        self.assertIn("DCACHE", self.run_here("pmudb", "list", "-c", "74K"))
        self.assertIn("newer_event", self.run_here("ophelp", "-c", "newer"))
        self.assertIn("did you mean x86/newer",
                      self.run_here("pmudb", "list", "-c", "newar", status=1))
        self.assertIn("x86/newer",
                      self.run_here("pmudb", "cpus", "--cpuinfo", self.write("cpuinfo", ZEN)))
        self.assertIn("newer_event", self.run_here("pmudb-gen", "-c", "newer", "-o", "-"))
        self.assertNotIn("newer_event", self.run_here("pmudb-gen", "-o", "-", SOURCE / "events"))

    def test_a_directory_still_replaces_them(self) -> None:
        self.run_here("pmudb", "import", "--install", self.linux)
        self.assertIn("x86/newer", self.run_here("pmudb", "cpus"))
        self.env["OPROFILE_EVENTS_DIR"] = str(SOURCE / "events")
        self.assertNotIn("x86/newer", self.run_here("pmudb", "cpus"))

    def test_a_table_needs_an_id(self) -> None:
        words = ("import", "--install", "--from", "table", self.write("t.csv", "Code,Name\n1,A\n"))
        self.assertIn("--cpu ARCH/MODEL", self.run_here("pmudb", *words, status=2))
        self.assertIn("built in", self.run_here("pmudb", *words, "--cpu", "mips/74K", status=2))
        self.assertIn("at most 8 counters", self.run_here(
            "pmudb", *words, "--cpu", "hexagon/mine", "--counters", "9", status=1))
        self.run_here("pmudb", *words, "--cpu", "arm64/mine")
        self.assertIn("{r1}", self.run_here("pmudb", "check", "--perf", "-c", "mine", "A"))

    def test_a_bad_tarball_leaves_nothing(self) -> None:
        bad = self.write("bad.tar.xz", "words")
        before = contents(self.scratch)
        self.assertIn("could not unpack",
                      self.run_here("pmudb", "import", "--install", "--user", bad, status=1))
        self.assertEqual(contents(self.scratch), before)

    @needs_root
    def test_root_reads_no_directory_of_another_user(self) -> None:
        self.run_here("pmudb", "import", "--install", "--user", self.linux)
        for directory in (self.scratch / "data", self.user, self.user / "x86/older"):
            for owner, mode in ((1234, 0o755), (0, 0o777)):
                os.chown(directory, owner, 0)
                directory.chmod(mode)
                listing = self.run_here("pmudb", "cpus")
                self.assertNotIn("x86/older", listing)
                self.assertIn("another user can change", listing)
            directory.chmod(0o755)
        self.assertIn("x86/older", self.run_here("pmudb", "cpus"))

    @unittest.skipUnless(CAN_MOUNT, "needs a mount namespace")
    def test_the_command_that_list_gives_adds_this_machine(self) -> None:
        advice = self.run_on(ZEN, "list").splitlines()[-1].split()
        self.assertEqual(advice[:2], ["pmudb", "import"])
        self.assertIn("no events for this machine",
                      self.run_on(ZEN.replace("26", "27"), *advice[1:-1], self.linux, status=1))
        self.run_on(ZEN, *advice[1:-1], self.linux)
        self.assertEqual(os.listdir(self.system / "x86"), ["newer"])
        self.assertRegex(self.run_on(ZEN, "list"), r"\AEVENT.*\nnewer_event.*\n\Z")


if __name__ == "__main__":
    main()
