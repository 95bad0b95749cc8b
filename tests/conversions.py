"""What the tests and the benchmark of import and export share."""
import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

from support import Case

Entry = dict[str, Any]

NO_LINUX = "Linux 6.1 is absent: install linux-source-6.1, or set $LINUX_SOURCE"


def pmu_events(scratch: Path, version: str = "6.1") -> Path | None:
    """Linux's tools/perf/pmu-events, unpacked into scratch if need be."""
    inside = "tools/perf/pmu-events"
    variable = "LINUX_SOURCE" if version == "6.1" else f"LINUX_{version.replace('.', '_')}_SOURCE"
    tarball = Path(f"/usr/src/linux-source-{version}.tar.xz")
    if variable in os.environ:
        return Path(os.environ[variable], inside)
    if not tarball.exists() or not shutil.which("xz"):
        return None
    subprocess.run(["tar", "-xf", tarball, "-C", scratch, f"linux-source-{version}/{inside}"],
                   check=True)
    return scratch / f"linux-source-{version}" / inside


def is_core_event(entry: Entry) -> bool:
    return (("EventName" in entry or "ArchStdEvent" in entry)
            and entry.get("Unit", "cpu_core") in ("cpu_core", "cpu_atom", "CPU-M-CF"))


def contents(directory: Path) -> dict[Path, bytes | None]:
    return {path: path.read_bytes() if path.is_file() else None for path in directory.rglob("*")}


class ConversionCase(Case):
    def write_json(self, name: str, *entries: Entry) -> Path:
        return self.write(name, json.dumps(entries, indent=1))

    def pmudb(self, *args: object, status: int = 0) -> str:
        """Everything that the command prints."""
        done = self.tool("pmudb", *args, status=status)
        return done.stdout + done.stderr

    def listing(self, *args: object) -> list[Entry]:
        events: list[Entry] = self.tool_json("pmudb", "list", *args)
        return events

    def events(self, directory: Path) -> dict[str, Entry]:
        return {event["name"]: event for event in self.listing("--events-dir", directory)}
