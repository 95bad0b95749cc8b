/* One program's life in a process, from fork or exec to exit or exec: its name and its code. */
#ifndef TASKS_PROCESS_H
#define TASKS_PROCESS_H

#include "mappings.h"
#include "names/jit.h"
#include "records/decoder.h"

enum { TASK_NAME_SIZE = 16 };

struct process {
	int pid;
	char name[TASK_NAME_SIZE];
	char *cgroup;	       /* Or NULL. */
	uint64_t cgroup_sweep; /* The sweep in which that was last looked up, and the time. */
	uint64_t cgroup_time;
	uint32_t version; /* Raised when the name or the cgroup changes. */
	struct mappings mappings;
	struct jit *jit;
	size_t thread_count;
	bool sought_jit;
	bool replaced; /* Its pid now means another program. */
};

/* Follow an MMAP2 record. A made-up one's file is not looked for before it is sampled. */
void process_map(struct process *process, struct files *files, const struct perf_record *record);

/* Where @address lay at the sample time @time. */
struct code_place process_place(struct process *process, struct files *files, uint64_t address,
				uint64_t time);

/* The mapping that holds @address, for the unwinder. False if there is none. */
bool process_find_code(struct process *process, struct files *files, uint64_t address,
		       struct unwind_mapping *found);

void process_free(struct process *process);

#endif
