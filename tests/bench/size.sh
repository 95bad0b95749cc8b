#!/bin/sh
# Bytes of code and tables for a MIPS firmware: lib/ and the 74K table without descriptions, at -Os.
set -eu

compiler=mips-linux-gnu-gcc
if ! command -v $compiler >/dev/null; then
	echo "skipped: $compiler is absent"
	exit 77
fi
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"

table() {
	"$PMUDB_BUILD/gen/pmudb-gen" --cpu mips/74K --no-descriptions "$@" -o table.c "$PMUDB_SOURCE/events"
}

# measure TITLE FLAGS FUNCTION...: link what these functions need.
measure() {
	title=$1 flags=$2
	shift 2
	# shellcheck disable=SC2046,SC2086 # Both are lists of words.
	$compiler -Os -ffreestanding -fno-pic -mno-abicalls -fno-asynchronous-unwind-tables $flags \
		-ffunction-sections -fdata-sections -I"$PMUDB_SOURCE/lib/include" table.c \
		"$PMUDB_SOURCE"/lib/*.c -nostdlib -r -Wl,--gc-sections \
		$(printf -- '-Wl,-u,%s ' pmudb_tables "$@") -o linked.o
	printf '%-58s %6d bytes\n' "$title" "$(size linked.o | awk 'NR == 2 { print $4 }')"
}

everything=$(grep -ho 'pmudb_[a-z][a-z_]*(' "$PMUDB_SOURCE"/lib/*.c | tr -d '(' | sort -u)
firmware="pmudb_find_cpu pmudb_find_event pmudb_parse_spec pmudb_check pmudb_preload
	pmudb_encode_perf pmudb_poll_start pmudb_poll pmudb_poll_stop"
mips_only='-DPMUDB_KINDS=(1<<PMUDB_KIND_MIPS_LINUX)'

table
measure "The table alone" ""
# shellcheck disable=SC2086 # Lists of words.
{
	measure "With every function, for every kind of PMU" "" $everything
	measure "With every function, for MIPS only" "$mips_only" $everything
	measure "With every function, for MIPS only, as MIPS16" "$mips_only -mips16" $everything
	measure "To find, parse, check, encode and poll, for every kind" "" $firmware
	measure "To find, parse, check, encode and poll, for MIPS only" "$mips_only" $firmware
	table --no-metrics
	measure "The same, without metrics" "$mips_only" $firmware
	table --no-metrics --no-index
	measure "The same, without metrics and indexes" "$mips_only -DPMUDB_NO_INDEX" $firmware
	measure "That table alone" ""
}

# stack TITLE RUNNER COMPILER FLAGS: the most stack that calls were seen to take.
"$PMUDB_BUILD/gen/pmudb-gen" --no-descriptions -o tables.c "$PMUDB_SOURCE/events"
stack() {
	"$3" "$4" -static -I"$PMUDB_SOURCE/lib/include" "$PMUDB_SOURCE/tests/bench/stack.c" tables.c \
		"$PMUDB_SOURCE"/lib/*.c "$PMUDB_SOURCE"/lib/metric/*.c -o stack
	printf '%-24s' "$1"
	"$2" ./stack
}

stack "Stack, here at -O2" env cc -O2
if command -v qemu-mips >/dev/null; then
	stack "Stack, on MIPS at -Os" qemu-mips $compiler -Os
fi
