/* This machine's PMUs and kinds of core, from /sys and /proc/cpuinfo. */
#ifndef MEASURE_MACHINE_H
#define MEASURE_MACHINE_H

#include <pmudb.h>

#include "system.h"

#define PMU_DEVICES "/sys/bus/event_source/devices"

struct pmu_device {
	uint32_t type;		 /* Linux numbers most of them at boot. */
	struct number_list cpus; /* Those on which it can be opened; empty for all. */
	bool shared;		 /* It serves more than a core, and so cannot follow a task. */
};

/* Returns false if there is no PMU of that name. Free device->cpus.items. */
bool machine_find_device(const char *name, struct pmu_device *device);

struct core_kinds {
	VECTOR(struct number_list); /* The CPUs of each PMU that names its own. */
};

/* Several on a hybrid chip. */
const struct core_kinds *machine_core_kinds(void);

enum machine_match { MACHINE_IS_CPU, MACHINE_IS_ANOTHER, MACHINE_IS_UNKNOWN };

/* Whether any core here is @cpu. Where only some are, adds those to @cores. */
enum machine_match machine_find_cores(const struct pmudb_cpu *cpu, struct number_list *cores);

/* Whether @cpu names a PMU that is not here. */
bool machine_lacks_device_of(const struct pmudb_cpu *cpu);

/* Whether we may measure only user mode. */
bool machine_forbids_kernel(void);

#endif
