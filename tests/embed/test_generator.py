"""pmudb-gen's tables, PAPI map, depfile and care for its output."""
import os
import re
import resource
import shutil
import signal
from pathlib import Path

from embedding import EVENTS, HOSTILE_NAMES, HOSTILE_TEXT, LANGUAGES, STRICT, event, hostile_events
from support import SHARED, SOURCE, Case, main, needs, needs_shared

FORMATS = [["--format", "c"], ["--format", "header"], ["--format", "papi-map", "-c", "power6"]]

DUMP = r"""
#include <pmudb.h>
#include <stdio.h>
#ifdef __cplusplus
extern "C"
#endif
const struct pmudb *other_tables(void);
static void dump(const struct pmudb *db)
{
    for (size_t i = 0; i < db->cpu_count; i++) {
        const struct pmudb_cpu *cpu = pmudb_cpu_at(db, i);
        for (size_t j = 0; j < cpu->event_count; j++)
            printf("%s %s %s\n", pmudb_text(cpu, cpu->id),
                   pmudb_text(cpu, pmudb_event_at(cpu, j)->name),
                   pmudb_text(cpu, pmudb_event_at(cpu, j)->description));
    }
}
int main(void) { dump(pmudb_tables()); dump(other_tables()); return 0; }
"""


class GeneratorCase(Case):
    def generate(self, *args: object, name: str = "tables.c") -> Path:
        self.tool("pmudb-gen", "-o", self.scratch / name, *args)
        return self.scratch / name


@needs("cc", "c++")
class Tables(GeneratorCase):
    def test_hostile_text_survives_beside_a_second_table(self) -> None:
        self.write("tree/x/odd/events", hostile_events())
        self.write("plain/x/plain/events", event("ONE"))
        first = self.generate(self.scratch / "tree")
        second = self.generate("--prefix=other", "--no-descriptions", self.scratch / "plain",
                               name="other.c")
        unity = self.write("unity.c", '#include "tables.c"\n#include "other.c"\n')
        expected = b"".join(b"x/odd %s %s\n" % (name, HOSTILE_TEXT) for name in HOSTILE_NAMES)
        library = self.scratch / "rows.o"
        self.call("cc", *STRICT, "-c", SOURCE / "lib/rows.c", "-o", library)
        for compiler in LANGUAGES:
            for sources in [first, second], [unity]:
                self.call(*compiler, *STRICT, self.write("dump.c", DUMP), *sources,
                          "-xnone", library, "-o", self.scratch / "dump")
                self.assertEqual(os.fsencode(self.call(self.scratch / "dump").stdout),
                                 expected + b"x/plain ONE \n")

    def test_tables_are_read_only_and_need_no_relocation(self) -> None:
        for compiler in LANGUAGES:
            self.call(*compiler, *STRICT, "-fPIC", "-O1", "-c", self.generate(EVENTS), "-o",
                      self.scratch / "tables.o")
            sections = self.call("readelf", "-SW", self.scratch / "tables.o").stdout
            sizes = {name: int(size, 16) for name, size in
                     re.findall(r"\] (\.\S+) +\S+ +\w+ \w+ (\w+)", sections)}
            self.assertGreater(sizes[".rodata"], 100_000)
            self.assertEqual([name for name, size in sizes.items()
                              if size and re.match(r"\.(data|bss|init|rela?\.r?o?data)", name)], [])

    def test_metrics_can_be_left_out(self) -> None:
        for option in "--no-descriptions", "--no-metrics":
            tables = self.generate("-c", "74K", option, EVENTS).read_text()
            self.assertEqual('"ipc' in tables, option != "--no-metrics")

    def test_a_cpu_without_events_compiles(self) -> None:
        self.write("tree/x/empty/events", "")
        for form in "c", "header":
            for compiler in LANGUAGES:
                self.call(*compiler, *STRICT, "-fsyntax-only",
                          self.generate("--format", form, self.scratch / "tree"))


class Choices(GeneratorCase):
    def cpus(self, *args: object) -> list[str]:
        return re.findall(r"}, /\* (\w+/\w+) \*/", self.generate(*args).read_text())

    def test_cpus_in_any_order_and_spelling(self) -> None:
        self.assertEqual(self.cpus("-c", "POWER6", "-c", "74k", "-c", "mips/74K", EVENTS),
                         ["mips/74K", "ppc64/power6"])

    def test_a_later_directory_replaces_a_cpu(self) -> None:
        self.write("tree/mips/74K/events", event("MINE"))
        text = self.generate("-c", "74K", EVENTS, self.scratch / "tree").read_text()
        self.assertIn("MINE", text)
        self.assertNotIn("DCACHE_MISSES", text)

    def test_output_depends_on_content_alone(self) -> None:
        copy = self.scratch / "else where"
        for path in sorted(EVENTS.glob("*/*/*"), reverse=True):
            self.write(f"else where/{path.relative_to(EVENTS)}", path.read_bytes())
        for form in FORMATS:
            again = self.tool("pmudb-gen", *form, "-o", "-", ".", cwd=copy,
                              env={**os.environ, "LC_ALL": "C.UTF-8", "MALLOC_PERTURB_": "90"})
            self.assertTrue(self.generate(*form, EVENTS).read_text() == again.stdout, form)


class Failures(GeneratorCase):
    def assert_keeps_files(self, message: str, *args: object, status: int = 2,
                           **options: object) -> None:
        old = self.write("out/tables.c", "old")
        done = self.tool("pmudb-gen", "-o", old, *args, status=status, **options)
        self.assertIn(message, done.stderr)
        self.assertEqual(old.read_text(), "old")
        self.assertEqual(os.listdir(old.parent), ["tables.c"])

    def test_bad_input_and_usage(self) -> None:
        broken = self.write("tree/x/broken/events", event("A") + "event:zz name:B : b\n")
        self.assert_keeps_files("events:2:", broken.parent, status=1)
        self.assert_keeps_files("mips/74K", "-c", "mips/75K", EVENTS, status=1)
        self.assert_keeps_files("nowhere", self.scratch / "nowhere")
        self.assert_keeps_files("papi-map", "--format=rust", EVENTS)
        self.assert_keeps_files("--cpu", "--format=papi-map", EVENTS)
        self.assert_keeps_files("cannot write", "--depfile", self.scratch / "no/d", EVENTS)
        self.assert_keeps_files("--depfile", "--depfile", self.scratch / "out/tables.c", EVENTS)
        for prefix in "", "1st", "a-b", "a b", "é":
            self.assert_keeps_files("identifier", "--prefix", prefix, EVENTS)

    def test_a_full_disk(self) -> None:
        def limit() -> None:
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

        self.assert_keeps_files("cannot write", EVENTS, preexec_fn=limit, restore_signals=False)

    def test_an_input_is_never_overwritten(self) -> None:
        events = self.write("tree/x/y/events", event("A"))
        for output, depfile in (events, "out.d"), ("out.c", events):
            done = self.tool("pmudb-gen", "-o", output, "--depfile", depfile, "tree", status=2,
                             cwd=self.scratch)
            self.assertIn("part of the input", done.stderr)
        self.assertEqual(events.read_text(), event("A"))


@needs("make")
class Depfile(GeneratorCase):
    def is_stale(self) -> bool:
        self.call("make", "events.c", cwd=self.scratch)
        return (self.scratch / "stale").exists()

    def age_everything(self) -> None:
        (self.scratch / "stale").unlink(missing_ok=True)
        for path in self.scratch.rglob("*"):
            os.utime(path, (1e9, 1e9))

    def test_every_change_is_seen(self) -> None:
        self.write("Makefile", "events.c:\n\ttouch stale\ninclude events.d\n")
        cases: list[tuple[list[str], list[str]]] = [
            (["-c", "x/core"], ["core/events", "core/cpu", "family/events", "family/traits"]),
            (["-c", "core"], ["family/events", "family/unit_masks"]),
            ([], ["new/events", "empty/events", "../y/new/events"]),
        ]
        for tree in "events", "a $b #c:d":
            for choice, changes in cases:
                for change in changes:
                    with self.subTest(tree=tree, choice=choice, change=change):
                        shutil.rmtree(self.scratch / tree, ignore_errors=True)
                        self.write(f"{tree}/x/core/events", "include:x/family\n")
                        self.write(f"{tree}/x/family/events", event("A"))
                        (self.scratch / tree / "x/empty").mkdir()
                        self.tool("pmudb-gen", *choice, "--depfile=events.d", "-o", "events.c",
                                  tree, cwd=self.scratch)
                        self.age_everything()
                        self.assertFalse(self.is_stale())
                        self.write(f"{tree}/x/{change}", "")
                        self.assertTrue(self.is_stale())
            self.age_everything()
            shutil.rmtree(self.scratch / tree / "x/core")
            self.assertTrue(self.is_stale())


class PapiMap(GeneratorCase):
    @needs_shared
    def test_is_papis_own_map(self) -> None:
        def code(text: str) -> list[str]:
            return re.sub(r"/\*.*?\*/", "", text, flags=re.S).strip().splitlines()

        ours = self.generate("--format=papi-map", "-c", "power6", EVENTS).read_text()
        self.assertEqual(code(ours),
                         code((SHARED / "samples/papi-power6-name-map.txt").read_text()))
        self.assertEqual(ours.count('{"PM_'), 553)

    @needs("cc")
    def test_hostile_names(self) -> None:
        self.write("perfctr-ppc64.h", "#define PAPI_MAX_NATIVE_EVENTS 1024\n"
                   "typedef struct { const char *name; int index; } PPC64_native_map_t;\n")
        self.generate("--format=papi-map", self.write("x/odd/events", hostile_events()))
        source = self.write("main.c", '#include <stdio.h>\n#include "tables.c"\nint main(void) {'
                            "for (int i = 0; native_name_map[i].name; i++)"
                            "puts(native_name_map[i].name); }\n")
        self.call(*LANGUAGES[0], *STRICT, source, "-o", self.scratch / "names")
        self.assertEqual(os.fsencode(self.call(self.scratch / "names").stdout).split(),
                         HOSTILE_NAMES)


if __name__ == "__main__":
    main()
