"""Another architecture's Debian packages, fetched by apt with a state of its own, and cached."""
import hashlib
import os
import re
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "pmudb"


def run(*command: object, cwd: Path | None = None, text: str = "") -> str:
    """The output of a command that must succeed."""
    done = subprocess.run([str(word) for word in command], cwd=cwd, input=text, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace")
    if done.returncode:
        raise RuntimeError(f"{' '.join(done.args)} failed:\n{done.stdout[-4000:]}")
    return done.stdout


def cached(name: str, recipe: object, make: Callable[[Path, Path], None]) -> Path:
    """A folder that make(folder, scratch) fills once for each recipe. It is whole or absent."""
    folder = CACHE / f"{name}-{hashlib.sha256(repr(recipe).encode()).hexdigest()[:8]}"
    if not folder.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            fresh = Path(scratch, "fresh")
            fresh.mkdir()
            make(fresh, Path(scratch))
            if not folder.exists():
                fresh.rename(folder)
    return folder


def download(architecture: str, packages: list[str], scratch: Path) -> list[Path]:
    """Fetch these packages alone. A kernel's metapackage stands for the kernel that it names."""
    (scratch / "lists" / "partial").mkdir(parents=True)
    (scratch / "status").touch()
    options = [f"-oAPT::Architecture={architecture}", f"-oAPT::Architectures={architecture}",
               f"-oDir::Cache={scratch}", f"-oDir::State::Lists={scratch}/lists",
               f"-oDir::State::status={scratch}/status", "-oAcquire::Retries=3",
               "-oAcquire::Languages=none"]

    def resolve(package: str) -> str:
        if not re.match(r"linux-image-(?!\d+\.)", package):
            return package
        return str(re.findall(r": (linux-image-\S+)",
                              run("apt-cache", *options, "depends", "--important", package))[0])

    run("apt-get", *options, "update")
    run("apt-get", *options, "download", *map(resolve, packages), cwd=scratch)
    return sorted(scratch.glob("*.deb"))


def unpacked(architecture: str, packages: list[str]) -> Path:
    """A root that holds these packages, without any kernel modules."""
    def make(root: Path, scratch: Path) -> None:
        for package in download(architecture, packages, scratch):
            run("sh", "-c", 'dpkg-deb --fsys-tarfile "$0" | tar -x --exclude=./lib/modules',
                package, cwd=root)

    return cached(architecture, packages, make)
