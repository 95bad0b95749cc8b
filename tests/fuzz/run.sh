#!/bin/sh
# Build the fuzzers and run each: briefly from a fixed seed, or for SECONDS.
# usage: tests/fuzz/run.sh [SECONDS] [events|unit_masks|event_mappings|companions|metrics|formulas|specs|unwind|stream]...
set -eu

here=$(cd "$(dirname "$0")" && pwd)
source=$(cd "$here/../.." && pwd)
build=${PMUDB_FUZZ_BUILD:-$source/build-fuzz}
scratch=$(mktemp -d -p "${TMPDIR:-/dev/shm}")
trap 'rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM

case ${1-} in
[0-9]*)
	length="-max_total_time=$1"
	corpora=$build/corpus
	shift
	;;
*)
	length="-seed=1 -runs=10000"
	corpora=$scratch/corpus
	;;
esac
[ $# != 0 ] || set -- events unit_masks event_mappings companions metrics formulas specs unwind stream

build() {
	[ -f "$build/build.ninja" ] ||
		CC=clang meson setup "$build" "$source" -Dtests=enabled -Dprofiler=enabled \
			-Db_sanitize=address,undefined -Db_lundef=false \
			-Dc_args='-fsanitize=fuzzer-no-link -fno-sanitize-recover=all'
	ninja -C "$build" tests/fuzz/fuzz-files tests/fuzz/fuzz-formulas tests/fuzz/fuzz-specs \
		tests/unwind/fuzz-unwind tests/stream/fuzz-stream
}

files_of() {
	case $1 in
	events | unit_masks | event_mappings | metrics) echo "$1" ;;
	companions) echo cpu traits groups ;;
	formulas | specs | unwind | stream) ;;
	*)
		echo "$0: there is no target '$1'" >&2
		return 2
		;;
	esac
}

# Each file of the tree is a seed, under a line that names it.
write_seeds() {
	for name in "$@"; do
		for file in "$here"/tree/*/*/"$name"; do
			file=${file#"$here/tree/"}
			echo "$file" | cat - "$here/tree/$file" >"$scratch/seeds/$(echo "$file" | tr / -)"
		done
	done
}

# shellcheck disable=SC2086 # The lists are split on purpose.
fuzz() {
	names=$(files_of "$1")
	program=fuzz/fuzz-files
	rm -rf "$scratch/tree" "$scratch/seeds"
	mkdir -p "$scratch/seeds" "$corpora/$1"
	cp -R "$here/tree" "$scratch"
	[ ! -d "$here/inputs/$1" ] || cp "$here/inputs/$1"/* "$scratch/seeds"
	write_seeds $names
	[ -n "$names" ] || program=fuzz/fuzz-$1
	if [ "$1" = unwind ]; then
		program=unwind/fuzz-unwind
		python3 "$source/tests/unwind/fuzz_seeds.py" "$scratch/seeds"
	elif [ "$1" = stream ]; then
		program=stream/fuzz-stream
		python3 -B "$source/tests/stream/fuzz_seeds.py" "$scratch/seeds" "$scratch/tree"
	fi

	if FUZZ_EVENTS=$source/events FUZZ_TREE=$scratch/tree \
		FUZZ_FILES="*/*/{$(echo $names | tr ' ' ,)}" \
		"$build/tests/$program" $length -max_len=4096 -timeout=20 \
		-dict="$here/words.dict" -artifact_prefix="$build/$1-" \
		"$corpora/$1" "$scratch/seeds" >"$build/$1.log" 2>&1; then
		echo "$1: $(grep '^Done' "$build/$1.log"), nothing found"
	else
		grep -Ev '^(#[0-9]|INFO|\s*NEW_FUNC)' "$build/$1.log"
		echo "$1: FAILED; see $build/$1.log"
		status=1
	fi
}

build >"$scratch/build.log" 2>&1 || {
	cat "$scratch/build.log"
	exit 2
}
status=0
for target in "$@"; do
	fuzz "$target"
done
exit $status
