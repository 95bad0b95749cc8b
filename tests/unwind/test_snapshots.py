"""Other machines' stacks, which programs copy from themselves under qemu-user."""
import bisect
import functools
import shutil
from collections import Counter
from pathlib import Path
from typing import Callable

from known_calls import EVERYTHING, PROGRAM, TRUNCATED, Build, Stacks, judge, matrix
from support import BUILD, SOURCE, Case, main

MILLISECONDS = 2000 if EVERYTHING else 700
LABELS = ("$", "__jend_", "__jump_", "__pend_", "__pool_")  # They mark data among the code.


class Snapshots(Case):
    def namer(self, triplet: str, maps: list[list[str]]) -> Callable[[str], str]:
        listing = self.call(f"{triplet}-nm", "-n", "--synthetic", self.scratch / "program").stdout
        rows = [row for row in map(str.split, listing.splitlines())
                if len(row) == 3 and row[1] in "tTwW" and not row[2].startswith(LABELS)]
        starts = [int(row[0], 16) & ~1 for row in rows]

        @functools.cache
        def name(word: str) -> str:
            address = int(word, 16)
            for start, size, _, bias, path in maps:
                if 0 <= address - int(start, 16) < int(size, 16):
                    index = bisect.bisect(starts, address - int(bias, 16)) - 1
                    return rows[index][2] if path == "program" else f"{Path(path).name}+{word}"
            return word
        return name

    def stacks(self, triplet: str, qemu: str, build: Build, depth: int) -> Stacks:
        root = Path("/usr") / triplet
        self.call(*build.command(self.scratch / "program", PROGRAM.with_name("snapshot.c"),
                                 f"-I{SOURCE}/tools/profiling"))
        # Signals otherwise come only after branches.
        self.call(*qemu.split(), "-singlestep", "-L", root, "./program", MILLISECONDS, depth,
                  cwd=self.scratch)
        maps = [line.split() for line in (self.scratch / "maps").read_text().splitlines()]
        words = [word for start, size, offset, _, path in maps
                 for word in (start, size, offset,
                              f"{root}{path}" if Path(f"{root}{path}").is_file() else path)]
        lines = self.call(BUILD / "tests" / "unwind" / "replay", "snapshots", *words,
                          cwd=self.scratch).stdout.splitlines()
        name = self.namer(triplet, maps)
        stacks: Stacks = Counter()
        for line, count in Counter(lines).items():
            whole, *addresses = line.split()
            stacks[(TRUNCATED,) * (whole == "0") + tuple(map(name, addresses[::-1]))] += count
        return stacks

    def check(self, triplet: str, qemu: str, builds: list[Build], depth: int = 1000) -> None:
        for build in builds:
            with self.subTest(str(build)):
                for tool in (f"{triplet}-gcc", build.compiler.split()[0], qemu.split()[0]):
                    if not shutil.which(tool):
                        self.skipTest(f"it needs {tool}")
                judge(self, build, self.stacks(triplet, qemu, build, depth), depth)

    def check_both(self, triplet: str, qemu: str, depth: int = 1000) -> None:
        builds = matrix(f"{triplet}-gcc", f"clang --target={triplet}", share=7)
        self.check(triplet, qemu, builds, depth)

    def test_big_endian_mips(self) -> None:
        self.check_both("mips-linux-gnu", "qemu-mips")

    def test_mips16(self) -> None:
        self.check("mips-linux-gnu", "qemu-mips -cpu 24Kf",
                   matrix("mips-linux-gnu-gcc -mips16 -minterlink-mips16", share=7))

    def test_little_endian_mips16(self) -> None:
        self.check("mipsel-linux-gnu", "qemu-mipsel -cpu 24Kf",
                   [Build("mipsel-linux-gnu-gcc", "-mips16 -Os -no-pie -fno-pic")])

    def test_64_bit_mips(self) -> None:
        self.check_both("mips64el-linux-gnuabi64", "qemu-mips64el")

    def test_power_elfv1(self) -> None:
        # Its smallest frame is 112 bytes, so a copy cannot hold a thousand.
        self.check_both("powerpc64-linux-gnu", "qemu-ppc64", depth=400)

    def test_power_elfv2(self) -> None:
        self.check_both("powerpc64le-linux-gnu", "qemu-ppc64le")

    def test_32_bit_power(self) -> None:
        self.check("powerpc-linux-gnu", "qemu-ppc", matrix("powerpc-linux-gnu-gcc", share=7))

    def test_lazy_binding(self) -> None:
        """These resolvers break their ABI's rule for frames, or have a wrong table."""
        for triplet, qemu in (("powerpc-linux-gnu", "qemu-ppc"),
                              ("aarch64-linux-gnu", "qemu-aarch64 -cpu cortex-a57")):
            self.check(triplet, f"{qemu} -E LD_BIND_NOT=1", [Build(f"{triplet}-gcc", "-O2")])

    def test_arm64(self) -> None:
        self.check_both("aarch64-linux-gnu", "qemu-aarch64 -cpu cortex-a57")

    def test_arm64_with_signed_returns_or_no_tables(self) -> None:
        self.check("aarch64-linux-gnu", "qemu-aarch64 -cpu max,pauth-impdef=on,sve=off", [
            Build("aarch64-linux-gnu-gcc", "-O2 -mbranch-protection=pac-ret+leaf"),
            Build("aarch64-linux-gnu-gcc -march=armv8.3-a",
                  "-O2 -mbranch-protection=pac-ret+b-key"),
            Build("aarch64-linux-gnu-gcc", "-O2 -fomit-frame-pointer -fno-unwind-tables "
                  "-fno-asynchronous-unwind-tables")])


if __name__ == "__main__":
    main()
