#include "target.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "clock.h"
#include "heap.h"
#include "phrase.h"

/* How long a command that was told to stop is still measured. */
#define GRACE (2 * SECOND)

/* How often to look for a process where the kernel has no pidfd. */
#define LOOK_INTERVAL (100 * MILLISECOND)

enum { STATUS_CANNOT_RUN = 126, STATUS_NOT_FOUND = 127, STATUS_SIGNAL = 128 };

/* What we were started with, and every command gets back. */
static struct {
	bool saved;
	sigset_t mask;
	struct rlimit files;
} inherited;

static int take_signals(void)
{
	struct sigaction hangup;
	sigset_t taken;

	sigemptyset(&taken);
	sigaddset(&taken, SIGINT);
	sigaddset(&taken, SIGTERM);
	sigaddset(&taken, SIGCHLD);
	if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
		sigaddset(&taken, SIGHUP);
	signal(SIGCHLD, SIG_DFL);

	/* Blocked, these two become errors from write(). */
	sigset_t blocked = taken;

	sigaddset(&blocked, SIGPIPE);
	sigaddset(&blocked, SIGXFSZ);
	sigprocmask(SIG_BLOCK, &blocked, NULL);
	return signalfd(-1, &taken, SFD_CLOEXEC | SFD_NONBLOCK);
}

/* Every event needs a descriptor for each thread and CPU. */
static void save_and_raise_limits(void)
{
	if (inherited.saved)
		return;
	inherited.saved = true;
	sigprocmask(SIG_BLOCK, NULL, &inherited.mask);
	getrlimit(RLIMIT_NOFILE, &inherited.files);
	setrlimit(RLIMIT_NOFILE,
		  &(struct rlimit){ inherited.files.rlim_max, inherited.files.rlim_max });
}

static _Noreturn void run_command(char **command, int gate)
{
	char go;

	if (read(gate, &go, 1) == 1) {
		setrlimit(RLIMIT_NOFILE, &inherited.files);
		sigprocmask(SIG_SETMASK, &inherited.mask, NULL);
		execvp(command[0], command);

		int error = errno;

		send(gate, &error, sizeof(error), MSG_NOSIGNAL);
	}
	_exit(STATUS_NOT_FOUND);
}

static char *fork_command(struct target *target)
{
	int ends[2];

	fflush(NULL);
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return heap_format("cannot start a process: %s", strerror(errno));

	target->pid = fork();
	if (target->pid == 0) {
		close(ends[0]);
		run_command(target->request->command, ends[1]);
	}

	char *error = target->pid < 0 ? heap_format("cannot fork: %s", strerror(errno)) : NULL;

	close(ends[1]);
	target->gate = ends[0];
	return error;
}

static bool is_gone(int pid)
{
	return kill(pid, 0) && errno == ESRCH;
}

char *target_open(struct target *target, const struct target_request *request)
{
	save_and_raise_limits();
	*target = (struct target){ .request = request,
				   .pid = request->pid,
				   .signals = take_signals(),
				   .ending = -1,
				   .gate = -1,
				   .deadline = NEVER };
	if (target->signals < 0)
		return heap_format("cannot wait for signals: %s", strerror(errno));
	if (request->kind == TARGET_COMMAND)
		return fork_command(target);
	if (request->kind == TARGET_PROCESS) {
		if (is_gone(target->pid))
			return heap_format("there is no process %d", target->pid);
		target->ending = (int)syscall(SYS_pidfd_open, target->pid, 0);
	}
	return NULL;
}

static void close_gate(struct target *target)
{
	if (target->gate >= 0)
		close(target->gate);
	target->gate = -1;
}

char *target_start(struct target *target)
{
	int error = 0;

	if (target->request->duration)
		target->deadline = clock_now(CLOCK_MONOTONIC) + target->request->duration;
	if (target->gate < 0)
		return NULL;

	/* A successful exec closes the other end. */
	send(target->gate, "", 1, MSG_NOSIGNAL);
	recv(target->gate, &error, sizeof(error), MSG_WAITALL);
	close_gate(target);
	if (!error)
		return NULL;
	target->failed = true;
	target->status = error == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
	return heap_format("cannot run %s: %s", target->request->command[0], strerror(error));
}

static bool has_child(const struct target *target)
{
	return target->request->kind == TARGET_COMMAND && target->pid > 0;
}

static void reap(struct target *target)
{
	int status;

	if (!has_child(target) || waitpid(target->pid, &status, WNOHANG) != target->pid)
		return;
	if (WIFEXITED(status))
		target->status = WEXITSTATUS(status);
	else if (!target->timed_out || WTERMSIG(status) != SIGTERM)
		target->status = STATUS_SIGNAL + WTERMSIG(status);
	else
		target->status = 0;
	target->pid = 0;
	target->ended = true;
}

static void stop(struct target *target, int number)
{
	if (!has_child(target)) {
		target->ended = true;
		return;
	}
	kill(target->pid, number);
	if (!target->stop_signal)
		target->deadline = clock_now(CLOCK_MONOTONIC) + GRACE;
	target->stop_signal = number;
	target->status = STATUS_SIGNAL + number;
}

static void read_signals(struct target *target)
{
	struct signalfd_siginfo info;

	while (read(target->signals, &info, sizeof(info)) == sizeof(info)) {
		/* Ctrl-C reaches the command too, and what it means is up to the command. */
		if (info.ssi_signo == SIGINT && info.ssi_code == SI_KERNEL && has_child(target))
			target->interrupted = true;
		else if (info.ssi_signo == SIGCHLD)
			reap(target);
		else
			stop(target, (int)info.ssi_signo);
	}
}

static void meet_deadline(struct target *target)
{
	if (target->ended || clock_now(CLOCK_MONOTONIC) < target->deadline)
		return;
	if (target->stop_signal) {
		target->ended = true;
		return;
	}
	target->timed_out = true;
	stop(target, SIGTERM);
}

static void sleep_until(struct pollfd *watched, size_t count, int64_t until)
{
	int64_t now = clock_now(CLOCK_MONOTONIC);
	int64_t left = until > now ? until - now : 0;
	const struct timespec timeout = { (time_t)(left / SECOND), (long)(left % SECOND) };

	ppoll(watched, count, until == NEVER ? NULL : &timeout, NULL);
}

bool target_wait(struct target *target, int64_t until, const struct number_list *fds)
{
	enum { SIGNALS, ENDING, OWN };
	bool looking = target->request->kind == TARGET_PROCESS && target->ending < 0;
	size_t count = OWN + (fds ? fds->count : 0);
	struct pollfd *watched = heap_zeroed(count, sizeof(*watched));
	bool readable = false;

	watched[SIGNALS] = (struct pollfd){ target->signals, POLLIN, 0 };
	watched[ENDING] = (struct pollfd){ target->ending, POLLIN, 0 };
	for (size_t i = OWN; i < count; i++)
		watched[i] = (struct pollfd){ fds->items[i - OWN], POLLIN, 0 };
	if (looking)
		until = earlier_of(until, clock_now(CLOCK_MONOTONIC) + LOOK_INTERVAL);
	sleep_until(watched, count, earlier_of(until, target->deadline));

	if (watched[SIGNALS].revents)
		read_signals(target);
	if (watched[ENDING].revents || (looking && is_gone(target->pid)))
		target->ended = true;
	meet_deadline(target);
	for (size_t i = OWN; i < count; i++)
		readable |= watched[i].revents != 0;
	free(watched);
	return readable;
}

char *target_describe(const struct target_request *request)
{
	if (request->kind == TARGET_SYSTEM)
		return heap_format("system");
	if (request->kind == TARGET_PROCESS)
		return heap_format("pid %d", request->pid);

	struct phrase line;

	phrase_start(&line, 0, NULL);
	for (char **word = request->command; *word; word++)
		phrase_add(&line, "%s%s", word == request->command ? "" : " ", *word);
	return phrase_finish(&line);
}

void target_close(struct target *target)
{
	if (has_child(target) && !target->stop_signal)
		kill(target->pid, SIGTERM);
	close_gate(target);
	if (target->ending >= 0)
		close(target->ending);
	if (target->signals >= 0)
		close(target->signals);
}
