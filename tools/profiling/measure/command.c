#include "command.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "heap.h"
#include "process_tree.h"

enum { MOST_FREEZE_ROUNDS = 10 };

static _Noreturn void run(char **words, int gate, const struct command_setting *setting)
{
	char go;

	if (read(gate, &go, 1) == 1) {
		setrlimit(RLIMIT_NOFILE, &setting->files);
		sigprocmask(SIG_SETMASK, &setting->mask, NULL);
		execvp(words[0], words);

		int error = errno;

		send(gate, &error, sizeof(error), MSG_NOSIGNAL);
	}
	_exit(EXIT_FAILURE);
}

char *command_fork(struct command *command, char **words, const struct command_setting *setting)
{
	struct number_list strangers = { 0 };
	int ends[2];

	command_list_processes(command, &strangers);
	*command = (struct command){ .words = words, .strangers = strangers };

	/* Orphans then become our children, so that a daemon is still known as the command's. */
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	fflush(NULL);
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return heap_format("cannot start a process: %s", strerror(errno));

	int pid = fork();

	if (pid == 0) {
		close(ends[1]);
		run(words, ends[0], setting);
	}

	char *error = pid < 0 ? heap_format("cannot fork: %s", strerror(errno)) : NULL;

	close(ends[0]);
	command->gate = ends[1]; /* The later of two descriptors is never 0. */
	command->pid = error ? 0 : pid;
	return error;
}

static void close_gate(struct command *command)
{
	if (command->gate)
		close(command->gate);
	command->gate = 0;
}

int command_release(struct command *command)
{
	int error = 0;

	/* A successful exec closes the other end. */
	send(command->gate, "", 1, MSG_NOSIGNAL);
	recv(command->gate, &error, sizeof(error), MSG_WAITALL);
	close_gate(command);
	return error;
}

bool command_reap(struct command *command)
{
	bool ended = false;

	for (int pid, status; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
		if (pid == command->pid) {
			command->wait_status = status;
			command->pid = 0;
			ended = true;
		}
	}
	return ended;
}

void command_list_processes(const struct command *command, struct number_list *pids)
{
	int self = getpid();
	siginfo_t child;

	/* Most often there is none, and /proc need not be read. */
	if (waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) == 0)
		process_tree_list(pids, &(struct number_list){ .items = &self, .count = 1 },
				  &command->strangers);
}

/* They are stopped first, so that none starts another that we would miss. */
void command_signal_all(const struct command *command, int number)
{
	struct number_list pids = { 0 };

	for (size_t round = 0, before = SIZE_MAX; round < MOST_FREEZE_ROUNDS; round++) {
		pids.count = 0;
		command_list_processes(command, &pids);
		VECTOR_EACH(pid, pids)
			kill(*pid, SIGSTOP);
		if (pids.count == before)
			break;
		before = pids.count;
	}
	VECTOR_EACH(pid, pids)
		kill(*pid, number);
	VECTOR_EACH(pid, pids)
		kill(*pid, SIGCONT);
	free(pids.items);
}

void command_close(struct command *command)
{
	close_gate(command);
	free(command->strangers.items);
}
