"""pmud -g on other machines' kernels. Usage: test_guests.py [-k arm64|power|mips]"""
import shutil
from pathlib import Path

from guest import MIPS_74K, Guest
from known_calls import PROGRAM, Build, from_folded, judge, matrix
from packages import run
from support import Case, main

# The guest's clock counts instructions, so a loaded host changes nothing.
CLOCK = "-icount shift=1,sleep=off"
MILLISECONDS = 700
PERIOD = 250_000


def longest_chain(build: Build) -> int:
    """There a frame takes 64 bytes, and a thousand leave no room in the copy for the root."""
    return 1100 if str(build).startswith("clang --target=powerpc64le-linux-gnu -O0") else 127


class Guests(Case):
    def check(self, guest: Guest, flavour: str, slowness: int = 1) -> None:
        for tool in (f"{guest.triplet}-gcc", "clang", guest.qemu.split()[0], "apt-get", "cpio"):
            if not shutil.which(tool):
                self.skipTest(f"it needs {tool}")
        builds = matrix(f"{guest.triplet}-gcc", f"clang --target={guest.triplet}", share=12)
        programs = [self.scratch / f"calls{index}" for index in range(len(builds))]
        for build, program in zip(builds, programs):
            run(*build.command(program))
        libraries = self.scratch / "lib"
        libraries.mkdir()
        (self.scratch / "lib64").symlink_to("lib")
        for pattern in ("libc.so.6", "ld*.so.?"):
            for library in Path("/usr", guest.triplet, "lib").glob(pattern):
                shutil.copy(library, libraries)
        script = ""
        for build, program in zip(builds, programs):
            script += f"echo {longest_chain(build)} > /proc/sys/kernel/perf_event_max_stack\n"
            script += (f"pmud -g -e CPU_CLOCK:{PERIOD * slowness}:0:0:1 -d {program.name} -- "
                       f"/{program.name} {MILLISECONDS * slowness} 1000\n")
        run(f"{guest.triplet}-gcc", "-O0", PROGRAM.with_name("system_calls.c"), "-o",
            self.scratch / "system_calls")
        script += f"pmud -g -e CPU_CLOCK:{PERIOD * slowness} -d kernel -- /system_calls\n"
        out = guest.boot(guest.debian_kernel(flavour),
                         [*guest.cross_build("pmud"), *self.scratch.iterdir()], script)
        for build, program in zip(builds, programs):
            with self.subTest(str(build)):
                folded = self.tool("pmureport", "-d", out / program.name, "--format", "folded")
                judge(self, build, from_folded(folded.stdout))
        lines = self.tool("pmureport", "-d", out / "kernel", "--format", "folded").stdout
        self.assertRegex(lines, "getppid;")
        self.assertEqual([line for line in lines.splitlines() if "getppid;" in line
                          and (";main;outer;inner;" not in line or "[truncated]" in line)], [])

    def test_arm64(self) -> None:
        self.check(Guest("arm64", "aarch64-linux-gnu",
                         f"qemu-system-aarch64 -M virt -cpu cortex-a57 {CLOCK} -m 512", "ttyAMA0"),
                   "cloud-arm64")

    def test_power(self) -> None:
        self.check(Guest("ppc64el", "powerpc64le-linux-gnu",
                         f"qemu-system-ppc64 -M pseries,x-vof=on -cpu power9 {CLOCK} -m 1G",
                         "hvc0"),
                   "powerpc64le")

    def test_mips(self) -> None:
        self.check(MIPS_74K, "4kc-malta", slowness=8)


if __name__ == "__main__":
    main()
