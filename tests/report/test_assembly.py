"""Instructions with their samples, for this machine and for others."""
import re
from pathlib import Path

from binaries import BinaryCase
from stores import Frame, Image, Sample, stack
from support import main


class Assembly(BinaryCase):
    def record(self, binary: Path, samples: dict[int, int], image: Image | None = None) -> range:
        code = self.addresses(binary, "outer")
        self.new_store().record([Sample(stack("elsewhere"), sum(samples.values()))] + [
            Sample([Frame(image or self.image(binary), "outer", code[offset], code.start,
                          len(code))], count) for offset, count in samples.items()])
        return code

    def check(self, binary: Path, objdump: str) -> None:
        """Every instruction is listed as that program has it, and the samples are on theirs."""
        self.need(objdump)
        code = self.addresses(binary, "outer")
        listing = self.call(objdump, "-dz", "--no-show-raw-insn", binary).stdout
        wanted = {int(address, 16): " ".join(text.split())
                  for address, text in re.findall(r"^ *([0-9a-f]+):\s(.*)$", listing, re.M)
                  if int(address, 16) in code}
        first, second, third = list(wanted)[:3]
        self.record(binary, {first - code.start: 3, third - code.start: 1})
        self.assertEqual(
            self.rows("address instruction percent function_percent", "-a", "outer", "--assembly"),
            [(hex(first), wanted[first], 37.5, 75), (hex(third), wanted[third], 12.5, 25)])
        text = self.text("-a", "outer", "--assembly")
        self.assertEqual({int(address, 16): instruction for address, instruction
                          in re.findall(r" (0x\w+) {6,}(.*)", text)}, wanted)
        self.assertRegex(text, rf"nested.c:\d+  .*\n +37.50% +3 +75.00% +{first:#x} ")

    def test_native(self) -> None:
        self.check(self.build("app"), "objdump")

    def test_mips(self) -> None:
        self.check(self.build("app", compiler="mips-linux-gnu-gcc"), "mips-linux-gnu-objdump")

    def test_hexagon(self) -> None:
        self.need("clang", "ld.lld")
        self.check(self.build("app", "--target=hexagon", "-nostdlib", "-fuse-ld=lld", "-static",
                              "-Wl,--unresolved-symbols=ignore-all", compiler="clang"),
                   "llvm-objdump")

    def test_an_address_inside_an_instruction(self) -> None:
        code = self.record(self.build("app", compiler="mips-linux-gnu-gcc"), {4: 1, 7: 2})
        self.assertEqual(self.rows("address samples", "-a", "outer", "--assembly"),
                         [(hex(code[4]), 3)])

    def test_what_is_missing_is_named(self) -> None:
        binary = self.build("app")
        self.record(binary, {0: 1})
        self.assertRegex(self.text("-a", "outer", "--assembly", "--objdump", "false"),
                         r"--objdump names one(.|\n)*100.00% +0x\w+ +\?")
        binary.unlink()
        self.assertIn("--sysroot", self.text("-a", "outer", "--assembly"))


if __name__ == "__main__":
    main()
