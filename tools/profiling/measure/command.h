/* The command that we run, and the processes that it starts. */
#ifndef MEASURE_COMMAND_H
#define MEASURE_COMMAND_H

#include <signal.h>
#include <sys/resource.h>

#include "system.h"

/* What we were started with, and every command gets back. */
struct command_setting {
	sigset_t mask;
	struct rlimit files;
};

/* Start it zeroed. */
struct command {
	char **words;
	int pid;  /* 0 once it has ended. */
	int gate; /* A socket on which it waits before it execs, or 0 once it has. */
	int wait_status;
	struct number_list strangers; /* Our descendants from before, such as a shell's >(tee). */
};

/* Fork a process, which waits for command_release(). Returns NULL, or a message to free. */
char *command_fork(struct command *command, char **words, const struct command_setting *setting);

/* Let it exec. Returns 0, or the errno of that. */
int command_release(struct command *command);

/* Collect whichever of its processes have ended. Returns whether it was one of them. */
bool command_reap(struct command *command);

/* Add its processes that are left, even those whose parents have ended. */
void command_list_processes(const struct command *command, struct number_list *pids);

/* Send signal @number to them all. */
void command_signal_all(const struct command *command, int number);

void command_close(struct command *command);

#endif
