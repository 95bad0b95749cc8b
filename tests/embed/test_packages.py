"""pmudb away from its checkout: from the .deb, from the dist tarball and as a git subproject."""
import json
import os
import re
import shutil
import unittest
from pathlib import Path

from embedding import BuildCase, copy_source
from support import main, needs, program

SPIN = """
__attribute__((noinline)) void spin(void) { for (volatile long i = 0; i < 400000000; i++); }
int main(void) { spin(); }
"""
needs_profiler = unittest.skipUnless(
    all(Path(program(name)).exists() for name in ("pmud", "pmureport")), "no profiler was built")


@needs("meson", "cc", "git", "make")
class Packages(BuildCase):
    def setUp(self) -> None:
        super().setUp()
        self.source = copy_source(self.scratch / "source")
        git = ["git", "-C", self.source, "-c", "user.name=test", "-c", "user.email=test@localhost",
               "-c", "commit.gpgsign=false"]
        for command in ["init", "-b", "main"], ["add", "."], ["commit", "-m", "The tree"]:
            self.call(*git, *command)

    def assert_lists_and_checks(self, pmudb: Path) -> None:
        self.assertEqual(len(json.loads(self.call(pmudb, "list", "-c", "power6", "--json").stdout)),
                         553)
        check = [pmudb, "check", "-c", "34K", "--json", "CYCLES", "ITLB_ACCESSES"]
        self.assertEqual(json.loads(self.call(*check).stdout)["events"][0]["counters"], [1])
        self.call(*check, "DTLB_ACCESSES", status=1)

    def assert_profiles(self, programs: Path) -> None:
        spin, store = self.scratch / "spin", self.scratch / "store"
        if os.geteuid() and int(Path("/proc/sys/kernel/perf_event_paranoid").read_text()) > 2:
            self.skipTest("perf_event_paranoid forbids profiling")
        self.call("cc", "-O1", self.write("spin.c", SPIN), "-o", spin)
        self.call(programs / "pmud", "-d", store, "--", spin)
        report = json.loads(self.call(programs / "pmureport", "-d", store, "--json").stdout)
        self.assertEqual(report["rows"][0]["symbol"], "spin")
        counts = self.scratch / "counts.json"
        self.call(programs / "pmucount", "-e", "PAGE_FAULTS", "--json", "-o", counts, "true")
        self.assertGreater(json.loads(counts.read_text())[0]["count"], 0)

    def assert_installation_works(self, prefix: Path) -> None:
        shutil.rmtree(self.source)
        examples = shutil.copytree(prefix / "share/doc/pmudb/examples", self.scratch / "examples")
        self.write("pkgconfig/pmudb.pc", next(prefix.rglob("pmudb.pc")).read_text().replace(
            "prefix=/usr\n", f"prefix={prefix}\n"))
        self.call("make", "-C", examples / "make",
                  env={**os.environ, "PKG_CONFIG_PATH": str(self.scratch / "pkgconfig")})
        self.assert_example_works(examples / "make/example")
        self.assert_lists_and_checks(prefix / "bin/pmudb")
        self.assertIn("PM_CYC_GRP1",
                      self.call(prefix / "bin/pmudb-ophelp", "-c", "ppc64/power6").stdout)
        self.assert_profiles(prefix / "bin")

    def assert_spares_oprofile(self, package: str, root: Path) -> None:
        def run(script: str, action: str) -> None:
            self.call(self.scratch / "control" / script, action,
                      env={**os.environ, "DPKG_ROOT": str(root)})

        self.call("dpkg-deb", "--control", package, self.scratch / "control")
        ophelp = root / "usr/bin/ophelp"
        self.assertFalse(os.path.lexists(ophelp))
        run("postinst", "configure")
        self.assertEqual(os.readlink(ophelp), "pmudb-ophelp")
        run("prerm", "remove")
        self.assertFalse(os.path.lexists(ophelp))
        ophelp.write_text("theirs")
        run("postinst", "configure")
        run("prerm", "remove")
        self.assertEqual(ophelp.read_text(), "theirs")

    @needs_profiler
    @needs("dpkg-shlibdeps", "scdoc")
    def test_deb(self) -> None:
        package = self.call(self.source / "tools/packaging/build-deb.sh", self.scratch / "out",
                            env={**os.environ, "DEB_BUILD_OPTIONS": "noopt"}).stdout.strip()
        depends = self.call("dpkg-deb", "--field", package, "Depends").stdout
        for library in "libc6 ", "libjson-c", "libsqlite3-0 (>= 3.35)", "libelf", "libdw":
            self.assertIn(library, depends)
        self.assertNotIn("pmudb", depends)

        root = self.scratch / "root"
        self.call("dpkg-deb", "--extract", package, root)
        self.assertIn("ExecStart=/usr/bin/pmud ",
                      (root / "usr/lib/systemd/system/pmud.service").read_text())
        for name in "pmudb-gen", "pmud-agent":
            self.assertTrue((root / f"usr/share/man/man1/{name}.1.gz").exists())
            self.assertTrue((root / "usr/share/bash-completion/completions" / name).exists())
        for name in "pmud-agent", "pmucount":
            needed = re.findall(r"NEEDED +(\w+)",
                                self.call("objdump", "-p", root / "usr/bin" / name).stdout)
            self.assertEqual(set(needed) - {"libm"}, {"libc"})
        self.assert_spares_oprofile(package, root)
        self.assert_installation_works(root / "usr")

    @needs_profiler
    def test_dist_tarball(self) -> None:
        self.call("meson", "setup", self.source / "build", self.source)
        self.call("meson", "dist", "-C", self.source / "build", "--no-tests")
        tarball, = self.source.glob("build/meson-dist/pmudb-*.tar.xz")
        shutil.unpack_archive(tarball, self.scratch / "unpacked")
        unpacked, = (self.scratch / "unpacked").iterdir()
        prefix = self.scratch / "prefix"
        build = self.meson_build(unpacked, f"--prefix={prefix}", "--buildtype=plain",
                                 "-Dtests=disabled")
        self.call("meson", "install", "-C", build)
        shutil.rmtree(unpacked)
        shutil.rmtree(build)
        self.assert_installation_works(prefix)

    def test_subproject_from_a_git_url(self) -> None:
        project = self.copy_examples() / "meson"
        self.write("examples/meson/subprojects/pmudb.wrap",
                   f"[wrap-git]\nurl = {self.source.as_uri()}\nrevision = main\n")
        build = self.meson_build(project, "--force-fallback-for=pmudb")
        self.assert_example_works(build / "example")
        self.assertEqual(self.call("meson", "introspect", "--installed", build).stdout.strip(),
                         "{}")

        if Path(program("pmudb")).exists():
            self.call("meson", "configure", build, "-Dpmudb:tools=enabled",
                      "-Dpmudb:profiler=disabled")
            self.call("ninja", "-C", build)
            self.assert_lists_and_checks(build / "subprojects/pmudb/tools/pmudb/pmudb")


if __name__ == "__main__":
    main()
