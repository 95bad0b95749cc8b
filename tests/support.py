"""What the command-line tests and benchmarks share."""
import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

SOURCE = Path(os.environ.get("PMUDB_SOURCE", Path(__file__).resolve().parent.parent))
BUILD = Path(os.environ.get("PMUDB_BUILD", SOURCE / "build"))
SHARED = Path(os.environ.get("PMUDB_SHARED", SOURCE.parent / "shared"))

needs_shared = unittest.skipUnless(SHARED.is_dir(), "the reference data in ../shared is absent")
needs_root = unittest.skipUnless(os.geteuid() == 0, "it needs root")

SKIPPED = 77

# The programs obey these, so a developer's own settings would change the results.
for variable in "OPROFILE_EVENTS_DIR", "GGML_HEXAGON_PROFILE":
    os.environ.pop(variable, None)


class Tally(unittest.TextTestResult):
    passed = 0

    def addSuccess(self, test: unittest.TestCase) -> None:
        super().addSuccess(test)
        self.passed += 1

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        super().addSubTest(test, subtest, err)
        self.passed += err is None


def main() -> None:
    """Run a script's cases. If none of them ran, the status tells meson that it was skipped."""
    result = unittest.main(exit=False, testRunner=unittest.TextTestRunner(resultclass=Tally)).result
    assert isinstance(result, Tally)
    sys.exit(1 if not result.wasSuccessful() else 0 if result.passed else SKIPPED)


def needs(*programs: str) -> Callable[[Any], Any]:
    """A decorator that skips a test or a class unless these are installed."""
    missing = [name for name in programs if not shutil.which(name)]
    return unittest.skipIf(missing, f"not installed: {', '.join(missing)}")


def succeeds(*command: str) -> bool:
    return bool(shutil.which(command[0])) and not subprocess.run(
        command, capture_output=True).returncode


def program(name: str) -> str:
    """The path of one of our programs in the build directory."""
    return str(BUILD / "gen" / name if name == "pmudb-gen" else BUILD / "tools" / name / name)


def read_tsv(path: Path) -> list[dict[str, str]]:
    with open(path, newline="") as table:
        return list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))


def facts(name: str) -> list[dict[str, str]]:
    """The rows of one of the reference tables."""
    return read_tsv(SHARED / "facts" / name)


class Case(unittest.TestCase):
    """A test with a scratch folder of its own."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.scratch = Path(folder.name)

    def write(self, name: str, content: str | bytes) -> Path:
        path = self.scratch / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def call(self, *command: object, status: int = 0,
             **options: Any) -> subprocess.CompletedProcess[str]:
        """Run any command, and require its exit status."""
        done = subprocess.run([str(word) for word in command], capture_output=True, text=True,
                              errors="surrogateescape", **options)
        self.assertEqual(done.returncode, status, f"{command}\n{done.stdout[-2000:]}{done.stderr}")
        return done

    def tool(self, name: str, *args: object, status: int = 0,
             **options: Any) -> subprocess.CompletedProcess[str]:
        return self.call(program(name), *args, status=status, **options)

    def tool_json(self, name: str, *args: object, status: int = 0) -> Any:
        # Encoding strictly proves that the output is UTF-8.
        return json.loads(self.tool(name, *args, "--json", status=status).stdout.encode())
