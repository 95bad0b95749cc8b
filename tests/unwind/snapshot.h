/* What snapshot.c writes and replay.c reads. Numbers are big-endian, and a stack follows each. */
#ifndef TESTS_SNAPSHOT_H
#define TESTS_SNAPSHOT_H

#include <stdint.h>

enum { SNAPSHOT_REGISTERS = 37 };

struct snapshot {
	uint64_t machine;
	uint64_t big_endian;
	uint64_t abi;
	uint64_t mask;
	uint64_t stack_size;
	uint64_t registers[SNAPSHOT_REGISTERS]; /* By perf's numbers. */
};

#endif
