"""What the tests of counting share."""
import json
import os
import subprocess
import unittest
from typing import Any

from profiling import WORKLOAD, ProfilerCase
from support import BUILD

HERE = BUILD / "tests" / "measure"
PAGES = [WORKLOAD, "pages", 10000]
CPUS = sorted(os.sched_getaffinity(0))

needs_two_cpus = unittest.skipUnless(len(CPUS) > 1, "it needs two CPUs")


def pages_on(cpu: int, count: int) -> str:
    return f"taskset -c {cpu} {WORKLOAD} pages {count}"


def by_name(rows: Any) -> dict[str, Any]:
    return {row.get("name") or row["metric"]: row for row in rows}


class CountingCase(ProfilerCase):
    def count(self, *args: object) -> Any:
        return json.loads(self.tool("pmucount", "--json", "-o-", *args).stdout)

    def modelled(self, *args: object, name: str = "pmucount", status: int = 0,
                 **driver: object) -> subprocess.CompletedProcess[str]:
        """Run on the machine that the scratch folder describes; see fake_pmu.c for the driver."""
        log = self.scratch / "log"
        log.write_text("")
        settings = {f"FAKE_PMU_{key.upper()}": str(value) for key, value in driver.items()}
        settings |= {"FAKE_PMU_LOG": str(log), "FAKE_MACHINE": str(self.scratch)}
        done = self.call(HERE / name, *args, env=os.environ | settings, status=status)
        self.opened = log.read_text().splitlines()
        return done

    def fake(self, *args: object, **driver: Any) -> str:
        return self.modelled("-o-", *args, **driver).stdout

    def fake_rows(self, *args: object, **driver: Any) -> dict[str, Any]:
        return by_name(json.loads(self.fake("--json", *args, **driver)))

    def device(self, name: str, files: dict[str, object]) -> None:
        for path, text in files.items():
            self.write(f"devices/{name}/{path}", f"{text}\n")

    def table(self, cpu: str, codes: dict[str, int], counters: int = 2, more: str = "",
              **files: str) -> list[object]:
        """Write a CPU's event files, and return the options that read them."""
        allowed = ",".join(map(str, range(counters)))
        files["cpu"] = f"model counters:{counters} : Test\npmu kind:raw{more}\n"
        files["events"] = "".join(
            f"event:{code:#x} counters:{allowed} um:zero minimum:1 name:{name} : Test\n"
            for name, code in codes.items())
        for name, text in files.items():
            self.write(f"events/test/{cpu}/{name}", text)
        return ["--events-dir", self.scratch / "events"]
