/* What is measured, and waiting for its end: a command, a running process or the whole system. */
#ifndef MEASURE_TARGET_H
#define MEASURE_TARGET_H

#include <stdbool.h>
#include <stdint.h>

#include "system.h"

enum target_kind { TARGET_NONE, TARGET_COMMAND, TARGET_PROCESS, TARGET_SYSTEM };

struct target_request {
	enum target_kind kind;
	int pid;
	char **command;
	int64_t duration; /* In nanoseconds; 0 for no limit. */
};

struct target {
	const struct target_request *request;
	int pid;
	int signals; /* A signalfd. */
	int ending;  /* A pidfd for a process that is not our child, or -1. */
	int gate;    /* A socket on which the command waits before it execs, or -1. */
	int64_t deadline;
	int status; /* The exit status to pass on. */
	int stop_signal;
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

/* The command line, "pid N" or "system". Free it. */
char *target_describe(const struct target_request *request);

/* A command that is still running is sent SIGTERM. */
void target_close(struct target *target);

#endif
