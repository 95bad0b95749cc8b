/* The kinds of core that /proc/cpuinfo describes. */
#ifndef TOOLS_CPUINFO_H
#define TOOLS_CPUINFO_H

#include <pmudb.h>

#include "text.h"
#include "vector.h"

#define CPUINFO_PATH "/proc/cpuinfo"

struct cpuinfo {
	/* Texts for detection: each processor's lines where cores may differ, else one for all. */
	VECTOR(struct text) cores;
};

/* A file that cannot be read describes no core. */
struct cpuinfo cpuinfo_read(struct arena *arena, const char *path);

/* The first core that the detect @rules describe, or NULL. */
const struct text *cpuinfo_find(const struct cpuinfo *cpuinfo, const char *rules);

#endif
