"""The smallest agent, on a MIPS guest's kernel, with its streams read here."""
import re
import shutil
import unittest
from pathlib import Path

from cross import TOOLS, TRIPLET, build_small, musl_root
from guest import MIPS_74K as GUEST
from known_calls import Build, from_folded, judge
from packages import run
from streams import StreamCase, needs_perf
from support import SOURCE, main

CALLS = Build(f"{TRIPLET}-gcc", "-O2")
SPLIT = ["half", "three_tenths", "fifth"]

# The last run's reader never reads, so the agent has its longest backlog when it is measured.
SCRIPT = """
pmud-agent -g -e CPU_CLOCK:2000000:0:0:1 -o calls -- /calls 5600 1000
pmud-agent --duration 0.5 -o brief -- sleep 600
pmucount --json -e PAGE_FAULTS -o counts -- /workload pages 1000
mkfifo /gate
/workload wait 1000 < /gate > /ready &
exec 3> /gate
until grep ready /ready; do sleep 1; done
pmud-agent -g -s -F 100 -- sh -c 'echo >&3; /workload split 1000; /workload vdso 1000
  dd if=/dev/zero of=/dev/null bs=1 count=200000' | cat > system
pmud-agent -g -s -- sh -c '/workload deep 2000; cat /proc/$PPID/smaps > smaps' 2> summary |
  { until [ -s smaps ]; do sleep 1; done; cat > /dev/null; }
"""


def memory_beside_rings(smaps: str) -> int:
    """Resident bytes, the C library's included."""
    parts = re.split(r"(?m)^(?=[0-9a-f]+-)", smaps)[1:]
    return sum(1024 * int(re.findall(r"\nRss: +(\d+)", part)[0])
               for part in parts if "perf_event" not in part)


@unittest.skipUnless(all(map(shutil.which, [*TOOLS, "qemu-system-mipsel", "cpio"])),
                     "it needs a cross compiler and QEMU for MIPS")
class Mips(StreamCase):
    agent: Path
    out: Path
    staging: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.agent, pmucount = build_small("mips16", ["pmud-agent", "pmucount"], mips16=True)
        cls.staging = GUEST.work / "staging"
        shutil.rmtree(cls.staging, ignore_errors=True)
        (cls.staging / "lib").mkdir(parents=True)
        for library in Path("/usr", TRIPLET, "lib/libc.so.6"), Path("/usr", TRIPLET, "lib/ld.so.1"):
            shutil.copy(library, cls.staging / "lib")
        shutil.copy(musl_root() / "lib/ld-musl-mipsel.so.1", cls.staging / "lib")
        run(*CALLS.command(cls.staging / "calls"))
        shutil.copy(GUEST.compile(SOURCE / "tests/profiler/workload.c"), cls.staging)
        cls.out = GUEST.boot(GUEST.debian_kernel("4kc-malta"),
                             [cls.agent, pmucount, *cls.staging.iterdir()], SCRIPT)

    def test_stacks_are_whole(self) -> None:
        self.load(self.out / "calls", "--sysroot", self.staging)
        judge(self, CALLS, from_folded(
            self.tool("pmureport", "-d", self.store, "--format", "folded").stdout))

    def test_the_system_has_its_kernel_earlier_processes_and_vdso(self) -> None:
        self.load(self.out / "system", "--sysroot", self.staging)
        stacks = "\n".join(self.stacks())
        self.assertIn(";main;wait_then_spin;spin", stacks)
        self.assertRegex(stacks, ";syscall_common;.*vfs_read")
        self.assertIn(";main;ask_the_time;", "\n".join(self.stacks("--image", "[vdso]")))

    @needs_perf
    def test_perf_agrees(self) -> None:
        self.load(self.out / "system", "--sysroot", self.staging)
        self.assert_perf_agrees(self.out / "system", SPLIT + self.kernel_functions(),
                                "--symfs", self.staging)

    def test_it_is_small(self) -> None:
        memory = memory_beside_rings((self.out / "smaps").read_text())
        print(f"pmud-agent: {self.agent.stat().st_size} bytes, {memory} beside its rings")
        self.assertIn("the link is too slow", (self.out / "summary").read_text())
        self.assertLess(self.agent.stat().st_size, 128_000)
        self.assertLess(memory, 2 << 20)

    def test_pmucount_counts(self) -> None:
        self.assertRegex((self.out / "counts").read_text(), r'"count":1[01]\d\d,')


if __name__ == "__main__":
    main()
