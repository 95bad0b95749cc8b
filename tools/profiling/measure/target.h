/* What is measured, and waiting for its end: a command, running processes or whole CPUs. */
#ifndef MEASURE_TARGET_H
#define MEASURE_TARGET_H

#include <stdbool.h>
#include <stdint.h>

#include "command.h"
#include "system.h"

enum target_kind { TARGET_COMMAND, TARGET_PROCESS, TARGET_SYSTEM };

struct target_request {
	enum target_kind kind;
	struct number_list pids; /* For TARGET_PROCESS. */
	const char *cgroup;	 /* For TARGET_SYSTEM: only its tasks; or NULL. */
	const char *cpus;	 /* Only these, such as "0-1,3"; or NULL. */
	char **command;		 /* Or NULL. With another kind, it only decides when to end. */
	int64_t duration;	 /* In nanoseconds; 0 for no limit. */
};

struct target {
	const struct target_request *request;
	struct command command;
	struct number_list awaited; /* Those of the requested processes that have not ended. */
	struct number_list pidfds;  /* For each of those; -1 where the kernel has none. */
	int signals;		    /* A signalfd. */
	int cgroup;		    /* Its directory, or -1. */
	int64_t deadline;
	int status; /* The exit status to pass on. */
	int stop_signal;
	bool signalled;	  /* We were told to stop. */
	bool interrupted; /* Ctrl-C was typed while a command ran. */
	bool failed;	  /* The command could not be run. */
	bool timed_out;
	bool ended;
};

/*
 * Take over the signals that end a run, and fork a command, which waits for target_start().
 * Returns NULL, or a message to free. Close @target either way.
 */
char *target_open(struct target *target, const struct target_request *request);

/* Let the command run. If it cannot, returns a message to free, and the status is 126 or 127. */
char *target_start(struct target *target);

/*
 * Sleep until CLOCK_MONOTONIC shows @until, one of @fds (which may be NULL) is readable, or the
 * run ends. Returns whether one was readable.
 */
bool target_wait(struct target *target, int64_t until, const struct number_list *fds);

/* A command that is still running is sent SIGTERM. Says so if it has left processes behind. */
void target_close(struct target *target);

/* The rest is about what the target covers. */

/* Add the processes that it has now, descendants included. For whole CPUs, that is all. */
void target_list_processes(const struct target *target, struct number_list *pids);

/* Add those of its CPUs that are online. Returns NULL, or a message to free. */
char *target_list_cpus(const struct target *target, struct number_list *cpus);

/* Such as the command line, "pid 1,2" or "system". Free it. */
char *target_describe(const struct target_request *request);

/* Open the cgroup at @path, which may start at the cgroups' mount. Returns -1 if it is none. */
int target_open_cgroup(const char *path);

#endif
