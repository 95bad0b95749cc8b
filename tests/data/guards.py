"""The guards of events/: a second record of its names and numbers, in the tables of guards/.

test_guards.py holds the programs to these tables, and test_facts.py holds the tables to their
sources. After a deliberate change to events/, build, rewrite the tables with

    PYTHONPATH=tests python3 tests/data/guards.py

and check each line of `git diff` against the CPU's manual. detection.tsv is edited directly,
and mips-raw.tsv comes from test_linux.py.
"""
import functools
import json
import os
import re
import subprocess
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from support import SOURCE, program, read_tsv

GUARDS = Path(__file__).resolve().parent / "guards"
# The mutation test names a corrupted copy, which is then read in place of the built-in tables.
COPY = os.environ.get("PMUDB_TEST_EVENTS")
EVENTS = Path(COPY) if COPY else SOURCE / "events"
PRINTED_TRAITS = ("name", "code", "simulator", "scope", "marked", "alternatives", "scale")
SELECTS = ("signal", "source", "source_mask", "function", "unit", "mode")

Row = dict[str, str]
Cells = dict[str, object]


@functools.cache
def read(table: str) -> list[Row]:
    return read_tsv(GUARDS / f"{table}.tsv")


def of_cpu(table: str, cpu: str) -> list[Row]:
    return [row for row in read(table) if row["cpu"] == cpu]


def pairs(cell: str) -> Row:
    """A cell of KEY=VALUE words."""
    return dict(word.split("=", 1) for word in cell.split() if word != "-")


def names_of(event: Row) -> list[str]:
    return [event["name"], *filter(None, pairs(event["traits"]).get("aliases", "").split(","))]


@functools.cache
def pmudb(*args: str) -> Any:
    """The answer to a command, whether that is yes or no."""
    done = subprocess.run([program("pmudb"), *args, "--json",
                           *(["--events-dir", COPY] if COPY else [])], capture_output=True)
    if done.returncode > 1 or not done.stdout:
        raise AssertionError(f"pmudb {' '.join(args)}: {done.stderr.decode()}")
    return json.loads(done.stdout)


def cpu_ids() -> list[str]:
    return [cpu["cpu"] for cpu in pmudb("cpus")]


def records(cpu: str, file: str, keyword: str) -> list[Row]:
    """The tags on a file's lines, for the few values that no program prints as they are."""
    path = EVENTS / cpu / file
    lines = path.read_text().splitlines() if path.exists() else []
    return [dict(tag.split(":", 1) for tag in line.split(" : ")[0].split()[1:])
            for line in lines if line.startswith(keyword + " ")]


def as_text(value: object) -> str:
    if isinstance(value, dict):
        return " ".join(f"{key}={as_text(item)}" for key, item in value.items() if item) or "-"
    if isinstance(value, list):
        return ",".join(map(as_text, value)) or "-"
    return "yes" if value is True else "-" if value is None else str(value)


def cpus() -> Iterator[Cells]:
    for cpu in pmudb("cpus"):
        pmu = records(cpu["cpu"], "cpu", "pmu")
        model = records(cpu["cpu"], "cpu", "model")
        tags = {tag: value for line in model + pmu for tag, value in line.items() if tag not in cpu}
        yield {key: cpu[key] for key in ("cpu", "name", "kind", "counters", "default")} | {
            "tags": tags, "detect": records(cpu["cpu"], "cpu", "detect")}


def events() -> Iterator[Cells]:
    for cpu in cpu_ids():
        unprinted: dict[str, Cells] = {}
        for line in records(cpu, "traits", "event"):
            unprinted.setdefault(line["name"], {}).update(
                {tag: line[tag] for tag in line if tag not in PRINTED_TRAITS})
        for event in pmudb("list", "-c", cpu):
            notes = event.get("notes", [])
            scopes = [scope for scope in ("core", "VPE") if f"whole {scope}" in str(notes)]
            traits: Cells = {key: event.get(key) for key in (
                "perf_type", "aliases", "alternatives", "marked", "simulator_only", "scale")}
            traits.update(unprinted.get(event["name"], {}))
            yield {"cpu": cpu} | {key: event[key] for key in (
                "name", "code", "counters", "minimum", "perf_config")} | {
                "traits": traits | {"scope": scopes, "notes": len(notes) - len(scopes)}}


def power6_groups() -> Iterator[Cells]:
    groups: dict[int, list[Any]] = {}
    for member in pmudb("list", "-c", "ppc64/power6", "--groups"):
        groups.setdefault(member["group"], []).append(member)
    for number, members in groups.items():
        row = {"group": number, "name": members[0]["group_name"]} | members[0]["registers"]
        yield row | {key: [member[key] for member in members] for key in (
            "native", "counters", "code", "perf_config", "minimum")} | {
            "further_names": [member["name"] for member in members
                              if member["name"] != f"{member['native']}_GRP{number}"]}


def nvidia_parts() -> Iterator[Cells]:
    for cpu in cpu_ids():
        for part in records(cpu, "traits", "part"):
            yield {"cpu": cpu, "name": part["name"]} | {tag: part.get(tag) for tag in SELECTS}


def registers() -> Iterator[Cells]:
    """On each counter, the words for the highest code that it counts alone."""
    for cpu in pmudb("cpus"):
        listed = pmudb("list", "-c", cpu["cpu"])
        for counter in range(cpu["counters"]):
            usable = [event for event in listed if counter in event["counters"]
                      and event.get("parts", 1) == 1 and not event.get("simulator_only")]
            if not usable:
                continue
            event = max(usable, key=lambda event: int(event["code"], 16))
            spec = event["name"] + (":100000" if cpu["cpu"].startswith("mips/") else "")
            others = ",".join(str(other) for other in range(cpu["counters"]) if other != counter)
            run = pmudb("check", "-c", cpu["cpu"], spec, *(["--avoid", others] if others else []))
            if run.get("registers"):
                yield {"cpu": cpu["cpu"], "counter": counter, "spec": spec,
                       "preload": run["events"][0].get("preload"), "registers": run["registers"]}


def oprofile_types() -> Iterator[Cells]:
    for block in (EVENTS / "oprofile-types").read_text().split("\ntype ")[1:]:
        lines = [line for line in block.splitlines() if line and line[0] != "#"]
        words = [word for line in lines for word in line.split(" : ")[0].split()]
        yield {"name": [line.split(" : ")[1] for line in lines if line.startswith("model ")],
               "records": " ".join(words)}


def metrics() -> Iterator[Cells]:
    for cpu in cpu_ids():
        for metric in pmudb("metrics", "-c", cpu):
            yield {"cpu": cpu} | {key: metric[key] for key in (
                "name", "groups", "unit", "accuracy", "formula")}


def defines() -> Iterator[Cells]:
    for path in sorted(EVENTS.glob("*/*/metrics")):
        for name, formula in re.findall(r"(?m)^define name:(\w+) = (.*?)(?: : .*)?$",
                                        path.read_text()):
            yield {"directory": path.parent.relative_to(EVENTS), "name": name, "formula": formula}


def prose() -> Iterator[Cells]:
    """A checksum changes when a description or a note is lost, altered or moved."""
    for path in [EVENTS / "oprofile-types", *sorted(EVENTS.glob("*/*/*"))]:
        texts = re.findall(r"(?m)^[^#\n].*? : (.*)", path.read_text())
        if texts:
            yield {"file": path.relative_to(EVENTS),
                   "crc32": f"{zlib.crc32(json.dumps(texts).encode()):08x}"}


TABLES: dict[str, Callable[[], Iterator[Cells]]] = {
    "events": events, "power6-groups": power6_groups, "nvidia-parts": nvidia_parts,
    "cpus": cpus, "oprofile-types": oprofile_types, "metrics": metrics, "defines": defines,
    "registers": registers, "prose": prose,
}


def observe(table: str) -> str:
    """The text that a table would have, going by the programs and events/."""
    rows = list(TABLES[table]())
    lines = [list(rows[0])] + [[as_text(cell) for cell in row.values()] for row in rows]
    return "".join("\t".join(line) + "\n" for line in lines)


if __name__ == "__main__":
    for name in TABLES:
        (GUARDS / f"{name}.tsv").write_text(observe(name))
