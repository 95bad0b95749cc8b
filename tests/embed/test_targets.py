"""Cross builds with Meson, run under QEMU."""
import shutil
import struct
from pathlib import Path

from embedding import EVENTS, HERE, QEMU_MIPS, BuildCase
from support import SOURCE, main, needs

BIG_ENDIAN, LITTLE_ENDIAN = 2, 1


def cross_file(target: str) -> str:
    return f"--cross-file={HERE}/cross/{target}.ini"


@needs("meson", "cc")
class Answers(BuildCase):
    """One program gives the same lookups, assignments and registers on every target."""

    native = ""

    def setUp(self) -> None:
        super().setUp()
        if Answers.native:
            return
        self.tool("pmudb-gen", "-o", self.scratch / "tables.c", EVENTS)
        self.call("cc", f"-I{SOURCE}/lib/include", HERE / "portable/answers.c",
                  self.scratch / "tables.c", *SOURCE.glob("lib/*.c"), "-o", self.scratch / "native")
        Answers.native = self.call(self.scratch / "native").stdout

    def assert_same(self, target: str, order: int, machine: int, *emulator: str) -> None:
        project = Path(shutil.copytree(HERE / "portable", self.scratch / "project"))
        (project / "subprojects").mkdir()
        (project / "subprojects/pmudb").symlink_to(SOURCE)
        program = self.meson_build(project, cross_file(target)) / "answers"
        layout = ">5xB12xH" if order == BIG_ENDIAN else "<5xB12xH"
        self.assertEqual(struct.unpack_from(layout, program.read_bytes()), (order, machine))

        lines = self.call(*emulator, program, timeout=300).stdout.splitlines()
        for theirs, ours in zip(lines, self.native.splitlines(), strict=True):
            self.assertEqual(theirs, ours)
        print(f"{target}: {len(lines) - 1} answers are the same")

    def test_native_answers_are_right(self) -> None:
        self.assertIn("\nmips/34K event DTLB_MISSES 406 2 86 ", self.native)
        self.assertIn(" MMCR1 8000000000300c52 ", self.native.splitlines()[-1])
        self.assertNotIn(" missing \n", self.native)
        for words in "hexagon/v66 fits", "mips/74K refused", "ppc64/power6 plan", "PerfCtl3":
            self.assertIn(words, self.native)

    @needs("mips-linux-gnu-gcc", "qemu-mips")
    def test_big_endian_mips(self) -> None:
        self.assert_same("mips", BIG_ENDIAN, 8, *QEMU_MIPS)

    @needs("powerpc64-linux-gnu-gcc", "qemu-ppc64")
    def test_big_endian_ppc64(self) -> None:
        self.assert_same("ppc64", BIG_ENDIAN, 21, "qemu-ppc64", "-cpu", "power7")

    @needs("clang", "ld.lld", "qemu-hexagon")
    def test_freestanding_hexagon(self) -> None:
        self.assert_same("hexagon", LITTLE_ENDIAN, 164, "qemu-hexagon")


@needs("meson")
class WholeProject(BuildCase):
    @needs("mips-linux-gnu-gcc", "qemu-mips")
    def test_the_programs_run_on_mips(self) -> None:
        build = self.meson_build(SOURCE, cross_file("mips"), "-Dwerror=true", "-Doptimization=1",
                                 "-Dc_link_args=-static")
        for path, args in [("tools/ophelp/ophelp", ["-c", "ppc64/power6"]),
                           ("gen/pmudb-gen", ["-o", "-", str(EVENTS)])]:
            self.assertTrue(self.call(*QEMU_MIPS, build / path, *args).stdout
                            == self.tool(Path(path).name, *args).stdout, path)

    @needs("clang", "ld.lld")
    def test_bare_metal_gets_the_library_alone(self) -> None:
        prefix = self.scratch / "prefix"
        build = self.meson_build(SOURCE, cross_file("hexagon"), "-Dwerror=true", "--libdir=lib",
                                 f"--prefix={prefix}")
        self.call("meson", "install", "-C", build)
        self.assertEqual([path.name for path in prefix.glob("lib/lib*")], ["libpmudb.a"])
        self.assertTrue((prefix / "include/pmudb.h").exists())
        self.assertFalse((prefix / "bin").exists())


if __name__ == "__main__":
    main()
