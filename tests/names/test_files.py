"""The functions that we find in files, against binutils and Go's own tools."""
import random
import re
from pathlib import Path

from listing import LIST_FUNCTIONS, NamesCase
from support import main

X86, I386, ARM64 = "x86_64-linux-gnu-", "i686-linux-gnu-", "aarch64-linux-gnu-"
MIPS, MIPS64 = "mips-linux-gnu-", "mips64el-linux-gnuabi64-"
POWER32, POWER64, POWER64LE = "powerpc-linux-gnu-", "powerpc64-linux-gnu-", "powerpc64le-linux-gnu-"
FIXED = "-no-pie -fno-pie"


class Files(NamesCase):
    def functions(self, binary: Path) -> dict[int, tuple[int, str]]:
        """Sizes and names by start; of several, the innermost."""
        text = self.call(LIST_FUNCTIONS, binary).stdout
        lines = [line.split(" ", 2) for line in text.splitlines()]
        return {int(start, 16): (int(size, 16), name) for start, size, name in lines}

    def stubs(self, binary: Path) -> dict[int, str]:
        return {start: name for start, (_, name) in self.functions(binary).items()
                if name.endswith("@plt")}

    def labels(self, prefix: str, binary: Path, pattern: str) -> dict[int, str]:
        text = self.call(prefix + "objdump", "-d", binary).stdout
        return {int(start, 16): name + "@plt"
                for start, name in re.findall(rf"(?m)^(\w+) <{pattern}>:$", text)}

    def test_stubs_are_those_of_objdump(self) -> None:
        for prefix, flags in [
            (X86, ""), (X86, FIXED), (X86, "-Wl,-z,ibtplt"), (X86, "-Wl,-z,now -shared -fPIC"),
            (X86, "-fuse-ld=gold"), (I386, ""), (I386, FIXED),
            (I386, "-Wl,-z,ibtplt"), (ARM64, ""), (ARM64, FIXED + " -Wl,-z,force-bti,-z,pac-plt"),
            (POWER32, FIXED), (MIPS, FIXED + " -mplt"), (MIPS, FIXED + " -mplt -mips16"),
            (MIPS, FIXED + " -mplt -mmicromips"),
            (MIPS64, FIXED + " -mplt -msym32 -Wl,-Ttext-segment=0x10000000"),
        ]:
            with self.subTest(prefix + flags):
                binary = self.compile(*flags.split(), prefix=prefix)
                stripped = self.stripped(binary, prefix)
                expected = self.labels(prefix, stripped, r"(\S+)@(?:mips16|micromips)?plt")
                self.assertGreater(len(expected), 3)
                self.assertEqual(self.stubs(stripped), expected)
                if prefix != POWER32:  # Its linker gives them symbols.
                    self.assertEqual(self.stubs(binary), expected)

    def test_stubs_of_the_c_library(self) -> None:
        for prefix in X86, ARM64:
            with self.subTest(prefix):
                self.need(prefix + "gcc")
                library = Path(self.call(prefix + "gcc", "-print-file-name=libc.so.6").stdout[:-1])
                self.assertEqual(self.stubs(library), self.labels(prefix, library, r"(\S+)@plt"))

    def test_power64_stubs_are_those_that_the_linker_labels(self) -> None:
        for prefix, flags in [(POWER64, ""), (POWER64, "-Wl,--plt-thread-safe"), (POWER64LE, ""),
                              (POWER64LE, FIXED), (POWER64LE, "-mcpu=power10")]:
            with self.subTest(prefix + flags):
                binary = self.compile(*flags.split(), prefix=prefix)
                calls = self.labels(prefix, binary, r"\w+\.plt_call\.(\w+)\S*")
                self.assertIn("puts@plt", calls.values())
                self.assertEqual(self.stubs(self.stripped(binary, prefix)),
                                 calls | self.labels(prefix, binary, r"(\S+)@plt"))

    def test_call_frame_ranges_are_the_stripped_functions(self) -> None:
        for prefix in X86, I386, ARM64, POWER32, POWER64, POWER64LE, MIPS, MIPS64:
            with self.subTest(prefix):
                binary = self.compile("-static", "-fasynchronous-unwind-tables", prefix=prefix)
                stripped = self.stripped(binary, prefix)
                text = self.call(prefix + "readelf", "-wNf", stripped).stdout
                expected = {int(start, 16): (int(end, 16) - int(start, 16), "") for start, end
                            in re.findall(r" FDE .* pc=(\w+)\.\.(\w+)", text) if start != end}
                ours = self.functions(stripped)
                self.assertEqual({start: found for start, found in ours.items() if not found[1]},
                                 {start: found for start, found in expected.items()
                                  if not ours.get(start, found)[1]})
                start, = (start for start, (_, name) in self.functions(binary).items()
                          if name == "hidden")
                self.assertEqual(ours[start][1], "")

    def test_debugdata_joins_the_dynamic_symbols(self) -> None:
        for prefix in X86, MIPS, POWER64:
            with self.subTest(prefix):
                binary = self.compile("-rdynamic", prefix=prefix)
                wanted = {start: found for start, found in self.functions(binary).items()
                          if found[1] in ("main", "hidden")}
                ours = self.functions(self.with_debugdata(binary, "hidden", prefix=prefix))
                self.assertEqual([ours.get(start) for start in wanted], [*wanted.values()])
                self.assertEqual(len(wanted), 2)

    def test_go_functions_are_those_of_the_symbol_table(self) -> None:
        for machine, flags in [("amd64", ""), ("mips", ""), ("amd64", "-buildmode=pie"),
                               ("amd64", "-buildmode=pie -ldflags=-linkmode=external")]:
            with self.subTest(machine=machine, flags=flags):
                prefix = MIPS if machine == "mips" else X86
                self.need(prefix + "strip")
                binary = self.go_build(*flags.split(), GOARCH=machine)
                expected = {start: name.removesuffix(".abi0")
                            for start, (_, name) in self.functions(binary).items()
                            if re.fullmatch(r"(main|os|runtime)\.[\w.()*]+", name)
                            and name not in ("runtime.text", "runtime.etext")}
                ours = self.functions(self.stripped(binary, prefix))
                self.assertIn("main.churn", expected.values())
                self.assertEqual({start: ours[start][1] for start in expected}, expected)

    def damage(self, binary: Path, rounds: int) -> None:
        """Change bytes in one table after another, and in the headers."""
        whole = binary.read_bytes()
        chance = random.Random(1)
        sections = re.findall(r"\] \.(?:eh_frame|rel|plt|dyn|gnu_debugdata|go|noptrdata|text)\S* +"
                              r"\w+ +\w+ (\w+) (\w+)", self.call("readelf", "-SW", binary).stdout)
        parts = [(int(start, 16), int(size, 16)) for start, size in sections if int(size, 16)]
        parts += [(16, 600), (len(whole) - 2000, 2000)]
        paths = []
        for number in range(rounds):
            damaged = bytearray(whole)
            start, size = parts[number % len(parts)]
            for _ in range(chance.choice([1, 4, 30, size // 50])):
                damaged[(start + chance.randrange(size)) % len(whole)] = chance.choice(
                    [0, 0x7f, 0xff, chance.randrange(256)])
            paths.append(self.write(f"damaged/{number}", bytes(damaged)))
        self.assertTrue(self.call(LIST_FUNCTIONS, *paths, timeout=300).stdout)

    def test_damaged_files_are_read_to_their_end(self) -> None:
        for prefix in X86, I386, ARM64, MIPS, POWER64:
            with self.subTest(prefix):
                binary = self.compile(*FIXED.split(), prefix=prefix)
                self.damage(self.with_debugdata(binary, "hidden", prefix=prefix), 400)
        self.damage(self.go_build("-ldflags=-s -w"), 60)


if __name__ == "__main__":
    main()
