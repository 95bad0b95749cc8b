#!/bin/sh
# On Debian 12: install what is missing, build, then go from a question to its answer.
set -eu
cd "$(dirname "$0")/.."

tests/setup.sh build
tools/build.sh

show() {
	printf '\n$ pmudb %s\n' "$*"
	build/tools/pmudb/pmudb "$@"
}

echo
echo 'How often does a MIPS 74K miss its data cache? First, what to program:'
show check -c mips/74K -M l1d_miss_rate
echo
echo 'Then what the counts mean. These two are made up:'
show eval -c mips/74K -M l1d_miss_rate DCACHE_ACCESSES=82000 DCACHE_MISSES=9900
echo
echo 'The programs are in build/tools/NAME/, and the guides in docs/guides/.'
