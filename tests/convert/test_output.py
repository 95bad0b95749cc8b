"""What an import or export needs, leaves behind and prints."""
import os
import resource
import signal
import subprocess

from conversions import ConversionCase, contents
from support import main, program

EVENT = {"EventName": "E", "EventCode": "0x1"}


class Output(ConversionCase):
    def test_a_tree_needs_few_descriptors(self) -> None:
        def limit() -> None:
            resource.setrlimit(resource.RLIMIT_NOFILE, (16, 16))

        for number in range(30):
            self.write_json(f"x86/m{number}/a.json", EVENT)
        tree = self.scratch / "tree"
        self.tool("pmudb", "import", "--from", "perf-json", self.scratch / "x86", "-o", tree,
                  preexec_fn=limit)
        for form, name in (("oprofile", "events"), ("perf-json", "pmudb.json")):
            self.tool("pmudb", "export", "--format", form, "--events-dir", tree,
                      "-o", self.scratch / form, preexec_fn=limit)
            self.assertEqual(len(list((self.scratch / form).rglob(name))), 30)

    def test_a_signal_leaves_nothing(self) -> None:
        self.write_json("x86/a/a.json", EVENT)
        pipe = self.scratch / "x86/b/a.json"
        pipe.parent.mkdir()
        os.mkfifo(pipe)
        before = contents(self.scratch)
        with subprocess.Popen([program("pmudb"), "import", "--from", "perf-json",
                               self.scratch / "x86", "-o", self.scratch / "new/tree"]) as child:
            # It reads the second model once it has written the first.
            with open(pipe, "w"):
                self.assertTrue(os.listdir(self.scratch / "new/tree/x86/a"))
                child.terminate()
                self.assertEqual(child.wait(), -signal.SIGTERM)
        self.assertEqual(contents(self.scratch), before)

    def test_no_escape_byte_is_printed(self) -> None:
        escapes = "\x1b[2J\x9b\x07"
        self.write_json(f"x86/a{escapes}/a.json", EVENT, {f"Key{escapes}": "1", **EVENT})
        self.write_json("x86/b/a.json", EVENT)
        good = self.write("good.csv", f"Code,Name,{escapes}\n1,A,x\n")
        bad = self.write(f"{escapes}.csv", f"Code,Name\n1{escapes},A\n")
        for form, source in (("perf-json", self.scratch / "x86"), ("table", good), ("table", bad)):
            done = subprocess.run([program("pmudb"), "import", "--from", form, source, "-o",
                                   self.scratch / "out" / form], capture_output=True, text=True)
            self.assertIn("\ufffd[2J\ufffd\ufffd", done.stdout + done.stderr)
            self.assertNotRegex(done.stdout + done.stderr, "[\x1b\x9b\x07]")


if __name__ == "__main__":
    main()
