"""What the tests of names share."""
import shutil
from pathlib import Path

from support import BUILD, Case

LIST_FUNCTIONS = BUILD / "tests" / "names" / "list_functions"

CALLS = """
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
__attribute__((noinline)) static int hidden(const char *text) { return atoi(text) + 1; }
int main(int argc, char **argv)
{
    void (*volatile release)(void *) = free;
    char *text = malloc(strlen(argv[0]));
    puts(argv[argc - 1]);
    release(text);
    free(getenv("NOTHING"));
    return hidden(argv[0]);
}
"""

GO = """
package main

import "os"

//go:noinline
func churn(rounds int) (sum int) {
    for i := 0; i < rounds; i++ {
        sum += i ^ sum>>3
    }
    return
}

func main() {
    if churn(400000000*len(os.Args)) == 1 {
        os.Exit(1)
    }
}
"""


class NamesCase(Case):
    def need(self, *programs: str) -> None:
        for name in programs:
            if not shutil.which(name):
                self.skipTest(f"{name} is not installed")

    def compile(self, *flags: str, prefix: str = "", source: str = CALLS) -> Path:
        self.need(prefix + "gcc")
        binary = self.scratch / "app"
        self.call(prefix + "gcc", "-O1", self.write("app.c", source), "-o", binary, *flags)
        return binary

    def stripped(self, binary: Path, prefix: str = "") -> Path:
        output = binary.with_name("stripped")
        self.call(prefix + "strip", binary, "-o", output)
        return output

    def with_debugdata(self, binary: Path, *kept: str, prefix: str = "") -> Path:
        """A stripped copy, with some of its symbols as Fedora keeps them."""
        self.need("xz")
        mini, output = self.scratch / "mini", self.stripped(binary, prefix)
        self.call(prefix + "objcopy", "--only-keep-debug", binary, mini)
        self.call(prefix + "objcopy", "-S", *(f"-K{name}" for name in kept), mini)
        self.call("xz", "-f", mini)
        self.call(prefix + "objcopy", "--add-section", f".gnu_debugdata={mini}.xz", output)
        return output

    def go_build(self, *flags: str, **variables: str) -> Path:
        self.need("go")
        binary = self.scratch / "app"
        self.call("env", f"GOCACHE={BUILD}/tests/names/go-cache", f"HOME={self.scratch}",
                  *(f"{name}={value}" for name, value in variables.items()),
                  "go", "build", *flags, "-o", binary, self.write("app.go", GO))
        return binary
