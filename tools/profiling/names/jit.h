/* One process's code that no file holds, with the names from its perf map. */
#ifndef NAMES_JIT_H
#define NAMES_JIT_H

#include "code_image.h"
#include "perf_map.h"

struct jit {
	struct code_image image;
	struct perf_map map;
	uint64_t next_look;
};

/* Note who process @pid is and where its /tmp is, while it is still there to ask. */
struct jit *jit_open(int pid);

/* Whether the map names any code. It is read again if it is due at the sample time @time. */
bool jit_has_names(struct jit *jit, uint64_t time);

/* @jit may be NULL. */
void jit_close(struct jit *jit);

#endif
