"""What the tests of other people's builds share."""
import os
import shutil
from pathlib import Path
from typing import Any

from support import BUILD, SOURCE, Case

HERE = SOURCE / "tests/embed"
EVENTS = SOURCE / "events"
WARNINGS = ["-Wall", "-Wextra", "-Werror", "-pedantic", "-Wtrigraphs"]
STRICT = [*WARNINGS, f"-I{SOURCE}/lib/include"]
LANGUAGES = [["cc", "-xc", "-std=c99"], ["c++", "-xc++", "-std=c++11"]]
QEMU_MIPS = ["qemu-mips", "-cpu", "74Kf"]

HOSTILE_NAMES = [b"A(B", b"A-B", b"A.B", b"A_B", b"a_b", b"A_B_2", b"A_B_COUNTERS", b"1ST", b"(",
                 b'Q"\\', b"T??/", b"S*/", b"%s%n", b"caf\xe9", b"DEFINED", b"EVENT_COUNT"]
HOSTILE_TEXT = b'"quoted" \\ %s %n */ /* ??/ ??= ???/ <b> \xff\xfe7 \x01 ends with \\'

# What a surrounding "make" or "meson install" exports must not steer the builds below.
for variable in ["MAKEFLAGS", "DESTDIR"]:
    os.environ.pop(variable, None)


def event(name: str, code: int = 1, counters: str = "0,1") -> str:
    return f"event:{code:#x} counters:{counters} um:zero minimum:500 name:{name} : Counts\n"


def hostile_events() -> bytes:
    """Event n + 1 is called HOSTILE_NAMES[n]."""
    return b"".join(b"event:%#x counters:0,1 um:zero minimum:500 name:%s : %s\n"
                    % (code, name, HOSTILE_TEXT) for code, name in enumerate(HOSTILE_NAMES, 1))


def copy_source(target: Path) -> Path:
    """The checkout as it stands, without its history or builds."""
    def leave_out(folder: str, names: list[str]) -> list[str]:
        return [name for name in names if name in (".git", ".mypy_cache")
                or (Path(folder, name) / "meson-private").is_dir() or Path(folder, name) == BUILD]

    shutil.copytree(SOURCE, target, ignore=leave_out)
    return target


class BuildCase(Case):
    def meson_build(self, source: Path, *options: object, **settings: Any) -> Path:
        build = self.scratch / "build"
        self.call("meson", "setup", build, source, *options, **settings)
        self.call("ninja", "-C", build, **settings)
        return build

    def copy_examples(self) -> Path:
        return Path(shutil.copytree(SOURCE / "docs/examples", self.scratch / "examples"))

    def assert_example_works(self, *command: object) -> None:
        """The manual's example lists and checks, for a CPU of ours and one of the user's."""
        self.assertIn("DCACHE_MISSES", self.call(*command, "74K").stdout.split())
        self.assertEqual(self.call(*command, "rocket", "CYCLES", "CACHE_MISSES").stdout,
                         "PerfCtl1=0xf\nPerfCtl0=0x12f\n")
        self.call(*command, "rocket", "CACHE_MISSES", "CACHE_MISSES", status=1)
        self.call(*command, "power6", status=2)
