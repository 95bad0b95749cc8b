/* A run in the words of other tools. Each returns text to free, or NULL where it does not apply. */
#ifndef PMUDB_OTHER_TOOLS_H
#define PMUDB_OTHER_TOOLS_H

#include <pmudb.h>

#define CODE_LIST_VARIABLE "GGML_HEXAGON_PROFILE"
#define CODE_LIST_DEFAULT  "0x3,0x111,0x100,0x105,0x240,0x256,0x7d,0x8c"

/* A group for perf stat -e, in an order that opens. */
char *perf_group_text(const struct pmudb_cpu *cpu, const struct pmudb_request *requests,
		      const struct pmudb_run *run);

/* The eight codes that llama.cpp takes in GGML_HEXAGON_PROFILE. */
char *code_list_text(const struct pmudb_cpu *cpu, const struct pmudb_run *run);

#endif
