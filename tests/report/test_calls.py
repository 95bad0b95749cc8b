"""Finding a function by name, the call tree, and reports that fit a terminal."""
import fcntl
import os
import pty
import struct
import subprocess
import termios
import time

from binaries import BinaryCase
from stores import Frame, Sample, stack
from support import main, program

LONG = "_ZNSt6vectorINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESaIS5_EE9push_backERKS5_"


class Matching(BinaryCase):
    def found(self, wanted: str, *args: object) -> list[str]:
        rows = self.rows("role symbol", "--callers", wanted, *args)
        return sorted(symbol for role, symbol in rows if role == "function")

    def test_names(self) -> None:
        self.new_store().record([Sample(stack(name)) for name in """
            _Z10make_wordsB5cxx11i main.main main.churn main.part main.(*T).Run runtime.main
            parse parse.cold parse.part.0 parse_all parse@plt _Z1fPc _Z1fPPc""".split()])
        for wanted, names in {
            "make_words": ["make_words[abi:cxx11](int)"], "main": ["main.main"],
            "make_words(int)": ["make_words[abi:cxx11](int)"], "churn": ["main.churn"],
            "Run": ["main.(*T).Run"], "parse": ["parse", "parse.cold", "parse.part.0"],
            "*_all": ["parse_all"], "make_w?rds": ["make_words[abi:cxx11](int)"],
            "f(char*)": ["f(char*)"], "runtime.main": ["runtime.main"],
        }.items():
            self.assertEqual(self.found(wanted), names, wanted)
        self.assertIn("did you mean make_words?", self.errors("--callers=make_word", status=1))

    def test_another_name_of_the_same_function(self) -> None:
        source = self.write("alias.c", "void release(void) {}\n"
                            'void crelease(void) __attribute__((alias("release")));\n')
        library = self.build("lib.so", "-shared", source=source)
        start = self.addresses(library, "release").start
        self.call("objcopy", "--strip-all", library)
        self.new_store().record(
            [Sample(stack("main") + [Frame(self.image(library), "crelease", start, start)])])
        self.assertEqual(self.rows("symbol", "--callers", "release"), [("main",), ("crelease",)])

    def test_inlined_functions(self) -> None:
        binary = self.build("app")
        self.record_nameless(self.image(binary), self.addresses(binary, "outer"))
        self.assertEqual(self.rows("role symbol inlined", "--callers", "inner"),
                         [("caller", "middle", True), ("caller", "outer", False),
                          ("function", "inner", True)])
        self.assertEqual(self.rows("role symbol", "--callers", "middle")[0], ("caller", "outer"))
        self.assertIn("inner (inlined)\n", self.text("--inline"))
        self.assertEqual(sum(count for count, in self.rows("samples", "--inline")),
                         self.report()["samples"])

    def test_a_function_that_is_both_inlined_and_called(self) -> None:
        binary = self.build("app", source=self.write("both.c", """
            volatile int sink;
            static inline void step(int n) { while (n--) sink += n; }
            void (*volatile called)(int) = step;
            int main(int argc, char **argv) { step(argc); called(argc); return !argv; }"""))
        image, step, outer = (self.image(binary), self.addresses(binary, "step"),
                              self.addresses(binary, "main"))
        self.new_store().record(
            [Sample(stack("other") + [Frame(image, "step", step.start, step.start)])] +
            [Sample([Frame(image, "main", address, outer.start)]) for address in outer])
        for option in "--callers", "--callees":
            self.assertEqual(self.text(option, "step"), self.text(option, "step", "--inline"))
        self.assertCountEqual(self.rows("role symbol inlined", "--callers", "step"), [
            ("caller", "main", False), ("function", "step", True),
            ("caller", "other", False), ("function", "step", False)])
        self.assertNotIn("step", self.text("--callees", "main"))


class Tree(BinaryCase):
    def test_heaviest_first_above_the_threshold(self) -> None:
        self.new_store().record([
            Sample(stack("main a"), 200), Sample(stack("main b"), 100), Sample(stack("main c"), 4),
            Sample(stack("main b a"), 600), Sample(stack("main"), 96)])
        self.assertEqual(self.text("--tree").split("\n\n")[1].splitlines(), [
            "    Total     Self  Calls",
            "  100.00%    0.00%  app",
            "  100.00%    9.60%    main",
            "   70.00%   10.00%      b",
            "   60.00%   60.00%        a",
            "   20.00%   20.00%      a"])
        self.assertIn(" c\n", self.text("--tree", "--threshold", "0"))
        self.assertNotIn("20.00%", self.text("--threshold", "25%"))
        self.assertIn("percentage", self.errors("--threshold", "x", status=2))

    def test_deep_recursion(self) -> None:
        self.new_store().record([Sample(stack("f " * 1000))])
        self.assertRegex(self.text("--tree"), r"100.00% +100.00% {50}\(1000\) f\n$")


class Terminal(BinaryCase):
    def on_terminal(self, until: bytes, *args: str) -> str:
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 70, 0, 0))
        with subprocess.Popen([program("pmureport"), *args], cwd=self.scratch,
                              stdout=theirs) as child:
            os.close(theirs)
            text = b""
            while until not in text:
                text += os.read(ours, 4096)
            child.terminate()
        return text.decode()

    def test_names_fit(self) -> None:
        self.new_store().record([Sample(stack(LONG), 2), Sample(stack("é" * 90 + "end"))])
        for view in "--total", "--tree":
            lines = self.on_terminal(b"end\r\n", view).splitlines()
            self.assertTrue(lines[-2].endswith("  std::vector<…>::push_back(…)"), lines)
            self.assertLessEqual(max(map(len, lines)), 70)
        self.assertIn("std::char_traits<char>", self.text())

    def test_live_view_follows_the_store(self) -> None:
        store = self.new_store()
        now = int(time.time())
        store.record([Sample(stack("stale"))], start=now - 100)
        with subprocess.Popen([program("pmureport"), "--live=1"], cwd=self.scratch, text=True,
                              stdout=subprocess.PIPE) as child:
            assert child.stdout
            lines = iter(child.stdout)
            self.assertIn(" 0 received", next(line for line in lines if "received" in line))
            store.record([Sample(stack(f"fresh{n}"), 99 - n) for n in range(40)], start=now + 600)
            self.assertTrue(any("fresh0" in line for line in lines))
            child.terminate()
        screen = self.on_terminal(b"\033[J", "--live").split("\033[J")[0]
        self.assertEqual((screen.count("\n"), "fresh0" in screen), (23, True))

    def test_live_view_compares_with_the_whole_baseline(self) -> None:
        store = self.new_store()
        now = int(time.time())
        store.record([Sample(stack("old"), 7)], start=now - 100)
        store.record([Sample(stack("new"), 5)], start=now + 600)
        with subprocess.Popen([program("pmureport"), "--live", "--diff", "1"], cwd=self.scratch,
                              text=True, stdout=subprocess.PIPE) as child:
            assert child.stdout
            received = (line.split()[1] for line in child.stdout if "received" in line)
            before_and_after = next(received), next(received)
            child.terminate()
        self.assertEqual(before_and_after, ("7", "5"))


if __name__ == "__main__":
    main()
