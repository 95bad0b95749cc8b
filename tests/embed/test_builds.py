"""An installed pmudb in other people's builds, with the manual's examples."""
import os
import re
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from embedding import HERE, QEMU_MIPS, BuildCase, event
from support import SOURCE, main, needs

MIPS_GCC = "mips-linux-gnu-gcc"


@needs("meson", "cc", "pkg-config")
class Installed(BuildCase):
    build: Path
    prefix: Path

    @classmethod
    def setUpClass(cls) -> None:
        """A build of its own: installing the tested one would spoil its "ninja uninstall"."""
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.build, cls.prefix = folder / "build", folder / "prefix"
        for command in (["setup", f"--prefix={cls.prefix}", "--libdir=lib", "--buildtype=plain",
                         "-Dprofiler=disabled", "-Dtests=disabled", str(cls.build), str(SOURCE)],
                        ["install", "--quiet", "-C", str(cls.build)]):
            subprocess.run(["meson", *command], check=True, stdout=subprocess.DEVNULL)

    def setUp(self) -> None:
        super().setUp()
        self.examples = self.copy_examples()
        self.env = {**os.environ, "PATH": f"{self.prefix}/bin:{os.environ['PATH']}",
                    "PKG_CONFIG_PATH": f"{self.prefix}/lib/pkgconfig"}

    def test_the_generator_finds_its_own_events(self) -> None:
        done = self.call("pmudb-gen", "-c", "74K", "--set", "hot=CYCLES", "-o", "-", env=self.env)
        self.assertIn('PMUDB_SET_HOT_CPU "mips/74K"', done.stdout)

    def assert_follows_edits(self, example: Path, *build: object) -> None:
        def rebuild(name: str, content: str) -> None:
            time.sleep(0.05)  # File times are coarse.
            self.write(f"examples/events/{name}", content)
            self.call(*build, env=self.env)

        self.assert_example_works(example)
        built = example.stat().st_mtime_ns
        self.call(*build, env=self.env)
        self.assertEqual(example.stat().st_mtime_ns, built)

        self.write("examples/events/acme/family/events", event("FIRST"))
        rebuild("acme/rocket/events", "include:acme/family\n" + event("CYCLES", 0))
        self.call(example, "rocket", "FIRST")
        rebuild("acme/family/events", event("SECOND"))
        self.call(example, "rocket", "SECOND")
        rebuild("acme/family/traits", "alias name:THIRD of:SECOND\n")
        self.call(example, "rocket", "THIRD")
        rebuild("mips/74K/events", event("MINE"))
        self.call(example, "74K", "MINE")
        shutil.rmtree(self.examples / "events/mips")
        self.call(*build, env=self.env)
        self.call(example, "74K", "DCACHE_MISSES")

    def test_meson(self) -> None:
        self.env["LD_LIBRARY_PATH"] = f"{self.prefix}/lib"
        build = self.meson_build(self.examples / "meson", env=self.env)
        self.assert_follows_edits(build / "example", "ninja", "-C", build)

    def cmake(self, source: Path, *options: str, prefix: Path | None = None) -> Path:
        build = self.scratch / "build"
        self.call("cmake", "-S", source, "-B", build, "-Werror=dev", *options,
                  f"-DCMAKE_PREFIX_PATH={prefix or self.prefix}")
        self.call("cmake", "--build", build, "-j2")
        return build

    @needs("cmake", "make")
    def test_cmake_with_make(self) -> None:
        build = self.cmake(self.examples / "cmake", "-GUnix Makefiles")
        self.assert_follows_edits(build / "example", "cmake", "--build", build)

    @needs("cmake")
    def test_cmake_with_ninja(self) -> None:
        build = self.cmake(self.examples / "cmake", "-GNinja")
        self.assert_follows_edits(build / "example", "cmake", "--build", build)

    @needs("cmake", MIPS_GCC, "qemu-mips")
    def test_cmake_cross_from_a_moved_installation(self) -> None:
        moved = shutil.copytree(self.prefix, self.scratch / "moved here", symlinks=True)
        build = self.cmake(self.examples / "cmake", "-GNinja", "-DCMAKE_SYSTEM_NAME=Generic",
                           f"-DCMAKE_C_COMPILER={MIPS_GCC}", "-DCMAKE_EXE_LINKER_FLAGS=-static",
                           prefix=moved)
        self.assertNotIn(str(self.prefix), (build / "build.ninja").read_text())
        self.assert_example_works(*QEMU_MIPS, build / "example")

    @needs("cmake")
    def test_cmake_two_tables_and_a_header_in_a_shared_library(self) -> None:
        self.write("two/two.c", """
            #include <pmudb.h>
            #include "constants.h"
            const struct pmudb *own_tables(void);
            int fails(void) {
                return !pmudb_find_cpu(own_tables(), "rocket") || own_tables()->cpu_count != 1 ||
                       !pmudb_find_cpu(pmudb_tables(), "34K") ||
                       PMUDB_MIPS_34K_DTLB_MISSES_PERF_CONFIG != 0x86;
            }""")
        self.write("two/main.c", "int fails(void); int main(void) { return fails(); }")
        project = self.write("two/CMakeLists.txt", """
            cmake_minimum_required(VERSION 3.20)
            project(two C)
            find_package(pmudb 0.1 REQUIRED)
            pmudb_generate(constants.h FORMAT header CPUS 34K)
            add_library(two SHARED two.c constants.h)
            target_include_directories(two PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
            target_link_libraries(two m)
            pmudb_add_tables(two CPUS 34K NO_DESCRIPTIONS NO_METRICS NO_INDEX)
            pmudb_add_tables(two PREFIX own DIRS ../examples/events)
            add_executable(main main.c)
            target_link_libraries(main two)""").parent
        self.call(self.cmake(project, "-GNinja") / "main")

    @needs("cmake")
    def test_an_own_cpu_may_include_an_installed_one(self) -> None:
        moved = shutil.copytree(self.prefix, self.scratch / "moved", symlinks=True)
        self.write("moved/share/pmudb/events/mips/extra/events", event("MOVED", 0x3e))
        self.write("own/events/mips/heron/events", "include:mips/24K\ninclude:mips/extra\n")
        self.call(moved / "bin/pmudb", "lint", self.scratch / "own/events")
        self.call(moved / "bin/pmudb", "check", "--events-dir", self.scratch / "own/events",
                  "ICACHE_MISSES", "MOVED")
        project = self.write("own/CMakeLists.txt", """
            cmake_minimum_required(VERSION 3.20)
            project(own C)
            find_package(pmudb REQUIRED)
            add_executable(example ../examples/main.c)
            pmudb_add_tables(example DIRS events)""").parent
        example = self.cmake(project, "-GNinja", prefix=moved) / "example"
        self.call(example, "heron", "ICACHE_MISSES", "MOVED")
        self.call(example, "24K", status=2)

    @needs("make")
    def test_make(self) -> None:
        self.call("make", "-C", self.examples / "make", env=self.env)
        self.assert_follows_edits(self.examples / "make/example", "make", "-C",
                                  self.examples / "make")

    @needs("make", MIPS_GCC, "qemu-mips")
    def test_make_cross(self) -> None:
        self.call("make", "-C", self.examples / "make", f"CC={MIPS_GCC}", "LDFLAGS=-static",
                  env=self.env)
        self.assert_example_works(*QEMU_MIPS, self.examples / "make/example")

    def assert_checks_its_set(self, file: str, program: Path, *build: object) -> None:
        """The example's program is right; with a set that does not fit, its build fails."""
        self.call(*build, env=self.env)
        registers = self.tool_json("pmudb", "check", "-cpower6", "PM_BRU_FIN", "-Mipc")["registers"]
        self.assertIn(f"control 1 = {registers['MMCR1']}\n", self.call(program).stdout)
        self.assertNotIn("pmudb", self.call("nm", program).stdout)

        time.sleep(0.05)
        path = self.examples / "set" / file
        path.write_text(path.read_text().replace("PM_BRU_FIN", "PM_0INST_FETCH,PM_DFU_BACK2BACK"))
        done = subprocess.run(list(map(str, build)), env=self.env, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertNotEqual(done.returncode, 0)
        self.assertIn("PM_0INST_FETCH and PM_DFU_BACK2BACK need different units", done.stdout)

    def test_a_set_in_meson(self) -> None:
        build = self.meson_build(self.examples / "set", env=self.env)
        self.assert_checks_its_set("meson.build", build / "firmware", "ninja", "-C", build)

    @needs("cmake")
    def test_a_set_in_cmake(self) -> None:
        build = self.cmake(self.examples / "set", "-GNinja")
        self.assert_checks_its_set("CMakeLists.txt", build / "firmware", "cmake", "--build", build)

    @needs("make")
    def test_a_set_in_make(self) -> None:
        folder = self.examples / "set"
        self.assert_checks_its_set("Makefile", folder / "firmware", "make", "-C", folder)

    @needs("cmake", "make")
    def test_cmake_and_make_can_evaluate(self) -> None:
        self.write("ipc/main.c", """
            #include <pmudb/metric.h>
            int main(void) {
                const struct pmudb_cpu *cpu = pmudb_find_cpu(pmudb_tables(), "74K");
                const double counts[] = { 6, 4 };
                return pmudb_evaluate(cpu, pmudb_find_metric(cpu, "ipc"), counts).value != 1.5;
            }""")
        project = self.write("ipc/CMakeLists.txt", """
            cmake_minimum_required(VERSION 3.20)
            project(ipc C)
            find_package(pmudb REQUIRED)
            add_executable(main main.c)
            pmudb_add_tables(main EVALUATE CPUS 74K)""").parent
        self.call(self.cmake(project, "-GNinja") / "main")
        self.write("ipc/Makefile", "include $(shell pkg-config --variable=makefile pmudb)\n"
                   "$(call pmudb_generate,tables.c,-c 74K $(PMUDB_EVENTS))\n"
                   "CFLAGS = $(PMUDB_CFLAGS)\n"
                   "main: main.c tables.c $(PMUDB_SOURCES) $(PMUDB_EVALUATE_SOURCES)\n")
        self.call("make", "-C", project, env=self.env)
        self.call(project / "main")

    @needs("make")
    def test_shared_and_static_libraries(self) -> None:
        folder = self.examples / "pkg-config"
        self.call("make", "-C", folder, env=self.env)
        self.assertIn("[libpmudb.so.1]", self.call("readelf", "-d", folder / "example").stdout)
        for name in "example", "example-static":
            done = self.call(folder / name, "34K", "DTLB_MISSES",
                             env={"LD_LIBRARY_PATH": f"{self.prefix}/lib"})
            self.assertEqual(done.stdout, "PerfCtl1=0xcf\n")

    def test_the_shared_library_exports_its_headers_and_no_more(self) -> None:
        headers = "".join(path.read_text() for path in (self.prefix / "include").rglob("*.h"))
        declared = re.findall(r"^(?!static)\w[^(\n]*\b(pmudb_\w+)\(", headers, re.M)
        symbols = self.call("nm", "-D", "--defined-only", self.prefix / "lib/libpmudb.so").stdout
        self.assertIn("pmudb_check", declared)
        self.assertCountEqual(re.findall(r" [^A] (\S+?)(?:@@PMUDB_\S+)?$", symbols, re.M), declared)

    @needs("scdoc")
    def test_man_pages_and_completion(self) -> None:
        programs = {path.name for path in (self.prefix / "bin").iterdir()} - {"ophelp"}
        self.assertLessEqual({"pmudb-gen", "pmudb-ophelp"}, programs)
        for name in programs:
            self.assertIn(".TH", (self.prefix / f"share/man/man1/{name}.1").read_text())
            self.assertTrue((self.prefix / "share/bash-completion/completions" / name).is_file())

    def test_another_ophelp_is_replaced_only_on_request(self) -> None:
        def install(path: str = "") -> None:
            self.call("meson", "install", "-C", self.build,
                      env={**os.environ, "PATH": f"{path}:/usr/bin:/bin"})

        if shutil.which("ophelp", path="/usr/bin:/bin"):
            self.skipTest("this machine has an ophelp")
        link = self.prefix / "bin/ophelp"
        link.unlink(missing_ok=True)
        other = self.write("oprofile/ophelp", "theirs")
        other.chmod(0o755)
        install(str(other.parent))
        self.assertFalse(link.is_symlink())

        link.write_text("theirs")
        install()
        self.assertEqual(link.read_text(), "theirs")

        for choice in "enabled", "auto":
            self.call("meson", "configure", self.build, f"-Dophelp={choice}")
            install()
            self.assertEqual(self.call(link, "-c", "mips/34K", "DTLB_MISSES").stdout, "1030\n")
            link.unlink()


@needs("meson", "cc")
class FromSource(BuildCase):
    def test_a_firmware_build_needs_no_library_and_takes_further_events(self) -> None:
        extra = self.write("extra/acme/rocket/events", event("FIRST")).parents[2]
        build = self.meson_build(
            SOURCE, "-Dtools=disabled", "-Dprofiler=disabled", "-Dtests=disabled",
            "--buildtype=plain", f"-Devent_dirs={extra}", env={**os.environ, "PKG_CONFIG": "false"})
        log = (build / "meson-logs/meson-log.txt").read_text()
        self.assertNotRegex(log, r"(?im)^(run-time )?(dependency|library) \S+ found")
        self.assertFalse((build / "tools/ophelp").exists())

        time.sleep(0.05)
        self.write("extra/acme/booster/events", event("SECOND"))
        self.call("ninja", "-C", build)
        self.call("cc", f"-I{SOURCE}/lib/include", SOURCE / "docs/examples/main.c",
                  build / "events/libpmudb.a", "-o", self.scratch / "example")
        for cpu, name in ("rocket", "FIRST"), ("booster", "SECOND"), ("74K", "CYCLES"):
            self.call(self.scratch / "example", cpu, name)

    @needs(MIPS_GCC, "qemu-mips")
    def test_the_meson_example_cross(self) -> None:
        project = self.copy_examples() / "meson"
        (project / "subprojects").mkdir()
        (project / "subprojects/pmudb").symlink_to(SOURCE)
        build = self.meson_build(project, f"--cross-file={HERE}/cross/mips.ini", "-Dc_std=c99",
                                 "-Dc_link_args=-static", "-Dpmudb:werror=true")
        self.assert_example_works(*QEMU_MIPS, build / "example")


class Manual(unittest.TestCase):
    def test_shows_the_examples_as_they_are(self) -> None:
        manual = (SOURCE / "docs/embedding.md").read_text()
        for name in ("meson/meson.build", "cmake/CMakeLists.txt", "make/Makefile",
                     "set/meson.build", "set/CMakeLists.txt", "set/Makefile"):
            example = (SOURCE / "docs/examples" / name).read_text()
            self.assertIn(example, manual)
            self.assertLessEqual(example.count("\n"), 5)


if __name__ == "__main__":
    main()
