#!/bin/sh
# Test against real kernel drivers in QEMU guests, fetching what is missing through apt.
# usage: tests/guests/run.sh [amd64] [arm64] [power6] [big-endian] [mips]
set -eu

source=$(cd "$(dirname "$0")/../.." && pwd)
[ $# != 0 ] || set -- amd64 arm64 power6 big-endian

for guest in "$@"; do
	"$source/tests/setup.sh" build "guest-$guest"
done

# meson names a build of its own, which is then up to date.
if [ -z "${PMUDB_BUILD-}" ]; then
	[ -f "$source/build/build.ninja" ] || meson setup "$source/build" "$source"
	ninja -C "$source/build" tools/pmudb/pmudb tools/pmud/pmud tools/pmureport/pmureport
fi

status=0
for guest in "$@"; do
	PYTHONPATH=$source/tests python3 -B "$source/tests/guests/test_$(echo "$guest" | tr - _).py" ||
		status=1
done
exit $status
