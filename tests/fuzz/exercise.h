/* Calling all of libpmudb, and stopping where an answer breaks its contract. */
#ifndef FUZZ_EXERCISE_H
#define FUZZ_EXERCISE_H

#include <pmudb.h>

/* Past twelve, the planner takes another path. */
#define EXERCISE_MAX_REQUESTS 16

/* Read every byte, so that the sanitizer sees a bad pointer or length. */
void exercise_bytes(const void *bytes, size_t size);
void exercise_string(const char *text);

/* Walk the CPU's tables, look up each row, and count its events together in several ways. */
void exercise_cpu(const struct pmudb_cpu *cpu);

/* Find, count and work out each metric, and compile its text again. */
void exercise_metrics(const struct pmudb_cpu *cpu);

/* Check, encode, decode, poll and plan up to EXERCISE_MAX_REQUESTS requests. */
void exercise_set(const struct pmudb_cpu *cpu, const struct pmudb_request *requests, size_t count,
		  size_t always, const struct pmudb_options *options);

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
