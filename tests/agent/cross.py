"""pmud-agent and pmucount for a MIPS board, built with our cross files against Debian's musl."""
import shutil
from pathlib import Path

from packages import run, unpacked
from support import BUILD, SOURCE

CROSS_FILES = SOURCE / "tools" / "packaging" / "cross"
TRIPLET = "mipsel-linux-gnu"
TOOLS = [f"{TRIPLET}-gcc", "apt-get", "meson"]
CPU = "mips/74K"


def musl_root() -> Path:
    return unpacked("mipsel", ["musl", "musl-dev"])


def musl_compiler(work: Path) -> list[str]:
    """Debian's wrapper has absolute paths, and leaves out the kernel's headers."""
    root = musl_root()
    libraries = work / "lib"
    headers = work / "include"
    if not libraries.exists():
        shutil.copytree(root / "usr/lib/mipsel-linux-musl", libraries,
                        ignore=shutil.ignore_patterns("libc.so"))
        shutil.copy(root / "lib/mipsel-linux-musl/libc.so", libraries)
        shutil.copytree(root / "usr/include/mipsel-linux-musl", headers)
        for name in ("linux", "asm", "asm-generic"):
            (headers / name).symlink_to(Path("/usr", TRIPLET, "include", name))
    specs = (libraries / "musl-gcc.specs").read_text()
    (work / "specs").write_text(specs.replace("/usr/lib/mipsel-linux-musl", str(libraries))
                                .replace("/usr/include/mipsel-linux-musl", str(headers)))
    return [f"{TRIPLET}-gcc", f"-specs={work / 'specs'}"]


def build_small(name: str, programs: list[str], *options: str, mips16: bool = False) -> list[Path]:
    """The programs, stripped. The build is kept under its name."""
    work = BUILD.resolve() / "guests" / f"musl-{name}"
    work.mkdir(parents=True, exist_ok=True)
    (work / "musl.ini").write_text(f"[binaries]\nc = {musl_compiler(work)!r}\n")
    if not (work / "build" / "build.ninja").exists():
        files = [CROSS_FILES / f"{TRIPLET}.ini", CROSS_FILES / "small.ini", work / "musl.ini",
                 *[CROSS_FILES / "mips16.ini"] * mips16]
        run("meson", "setup", work / "build", SOURCE, *(f"--cross-file={file}" for file in files),
            f"-Dcpus={CPU}", "-Dwerror=true", *options)
    run("ninja", "-C", work / "build", *(f"tools/{program}/{program}" for program in programs))
    for program in programs:
        run(f"{TRIPLET}-strip", "-o", work / program, work / "build" / "tools" / program / program)
    return [work / program for program in programs]
