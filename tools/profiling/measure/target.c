#include "target.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli.h"
#include "clock.h"
#include "heap.h"

/* How long a command that was told to stop is still measured. */
#define GRACE (2 * SECOND)

/* How often to look for a process where the kernel has no pidfd. */
#define LOOK_INTERVAL (100 * MILLISECOND)

enum { STATUS_CANNOT_RUN = 126, STATUS_NOT_FOUND = 127, STATUS_SIGNAL = 128 };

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
static const struct command_setting *save_and_raise_limits(void)
{
	static struct command_setting first;
	static bool saved;

	if (!saved) {
		saved = true;
		sigprocmask(SIG_BLOCK, NULL, &first.mask);
		getrlimit(RLIMIT_NOFILE, &first.files);
		setrlimit(RLIMIT_NOFILE,
			  &(struct rlimit){ first.files.rlim_max, first.files.rlim_max });
	}
	return &first;
}

static int open_pidfd(int pid)
{
#ifdef SYS_pidfd_open
	return (int)syscall(SYS_pidfd_open, pid, 0);
#else
	(void)pid;
	return -1;
#endif
}

static bool is_gone(int pid)
{
	return kill(pid, 0) && errno == ESRCH;
}

/* A thread's number stands for its process. */
static char *await_process(struct target *target, int task)
{
	char *status = system_read("/proc/%d/status", task);
	const char *line = status ? strstr(status, "\nTgid:") : NULL;
	int pid = line ? (int)strtol(line + strlen("\nTgid:"), NULL, 10) : 0;

	free(status);
	if (!pid)
		return heap_format("there is no process %d", task);
	*VECTOR_ADD(HEAP, target->awaited) = pid;
	*VECTOR_ADD(HEAP, target->pidfds) = open_pidfd(pid);
	return NULL;
}

char *target_open(struct target *target, const struct target_request *request)
{
	const struct command_setting *setting = save_and_raise_limits();
	char *error = NULL;

	*target = (struct target){
		.request = request, .signals = take_signals(), .cgroup = -1, .deadline = NEVER
	};
	if (target->signals < 0)
		return heap_format("cannot wait for signals: %s", strerror(errno));
	if (request->cgroup && (target->cgroup = target_open_cgroup(request->cgroup)) < 0)
		return heap_format("there is no cgroup %s", request->cgroup);
	for (size_t i = 0; !error && i < request->pids.count; i++)
		error = await_process(target, request->pids.items[i]);
	if (error || !request->command)
		return error;
	return command_fork(&target->command, request->command, setting);
}

char *target_start(struct target *target)
{
	if (target->request->duration)
		target->deadline = clock_now(CLOCK_MONOTONIC) + target->request->duration;

	int error = target->command.gate ? command_release(&target->command) : 0;

	if (!error)
		return NULL;
	target->failed = true;
	target->status = error == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
	return heap_format("cannot run %s: %s", target->request->command[0], strerror(error));
}

/* One of the processes that the command has left, or 0. */
static int find_survivor(const struct target *target)
{
	struct number_list pids = { 0 };

	command_list_processes(&target->command, &pids);

	int pid = pids.count ? pids.items[0] : 0;

	free(pids.items);
	return pid;
}

/* With a duration, the run goes on while any process of the command's does. */
static void reap(struct target *target)
{
	struct command *command = &target->command;
	const bool just_ended = command_reap(command);
	const int status = command->wait_status;

	if (command->pid)
		return;
	if (just_ended && WIFEXITED(status))
		target->status = WEXITSTATUS(status);
	else if (just_ended && target->timed_out && WTERMSIG(status) == SIGTERM)
		target->status = 0;
	else if (just_ended)
		target->status = STATUS_SIGNAL + WTERMSIG(status);
	target->ended = !target->request->duration || target->interrupted || !find_survivor(target);
	if (just_ended && !target->ended && !target->stop_signal)
		cli_message("%s has ended; the processes that it left are measured until "
			    "--duration ends them",
			    command->words[0]);
}

static void stop(struct target *target, int number)
{
	const struct command *command = &target->command;

	if (!command->words) {
		target->ended = true;
		return;
	}
	if (target->request->duration)
		command_signal_all(command, number);
	else if (command->pid)
		kill(command->pid, number);
	if (!target->stop_signal)
		target->deadline = clock_now(CLOCK_MONOTONIC) + GRACE;
	target->stop_signal = number;
	if (command->pid)
		target->status = STATUS_SIGNAL + number;
}

static void read_signals(struct target *target)
{
	struct signalfd_siginfo info;

	while (read(target->signals, &info, sizeof(info)) == sizeof(info)) {
		target->signalled |= info.ssi_signo != SIGCHLD;
		/* Ctrl-C reaches the command too, and what it means is up to the command. */
		if (info.ssi_signo == SIGINT && info.ssi_code == SI_KERNEL && target->command.pid)
			target->interrupted = true;
		else if (info.ssi_signo != SIGCHLD)
			stop(target, (int)info.ssi_signo);
		else if (target->command.words)
			reap(target);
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

/* @watched has an entry for each pidfd. */
static void forget_ended(struct target *target, const struct pollfd *watched)
{
	int *pids = target->awaited.items;
	int *fds = target->pidfds.items;

	for (size_t i = target->awaited.count; i--;) {
		if (fds[i] < 0 ? !is_gone(pids[i]) : !watched[i].revents)
			continue;
		if (fds[i] >= 0)
			close(fds[i]);
		pids[i] = pids[--target->awaited.count];
		fds[i] = fds[--target->pidfds.count];
		target->ended |= !target->awaited.count && !target->command.words;
	}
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
	const size_t first_fd = 1 + target->pidfds.count;
	const size_t count = first_fd + (fds ? fds->count : 0);
	struct pollfd *watched = heap_zeroed(count, sizeof(*watched));
	bool readable = false;

	watched[0] = (struct pollfd){ target->signals, POLLIN, 0 };
	for (size_t i = 1; i < first_fd; i++)
		watched[i] = (struct pollfd){ target->pidfds.items[i - 1], POLLIN, 0 };
	for (size_t i = first_fd; i < count; i++)
		watched[i] = (struct pollfd){ fds->items[i - first_fd], POLLIN, 0 };
	if (number_list_has(&target->pidfds, -1))
		until = earlier_of(until, clock_now(CLOCK_MONOTONIC) + LOOK_INTERVAL);
	sleep_until(watched, count, earlier_of(until, target->deadline));

	if (watched[0].revents)
		read_signals(target);
	forget_ended(target, watched + 1);
	meet_deadline(target);
	for (size_t i = first_fd; i < count; i++)
		readable |= watched[i].revents != 0;
	free(watched);
	return readable;
}

static void close_command(struct target *target)
{
	struct command *command = &target->command;
	int survivor = target->ended && !command->pid ? find_survivor(target) : 0;

	if (survivor && target->request->kind == TARGET_COMMAND)
		cli_message("%s has ended, but left process %d running, which is measured no "
			    "further; to measure a daemon, use -p or --duration",
			    command->words[0], survivor);
	if (command->pid && !target->stop_signal)
		kill(command->pid, SIGTERM);
	command_close(command);
}

void target_close(struct target *target)
{
	if (target->command.words)
		close_command(target);
	VECTOR_EACH(fd, target->pidfds)
		if (*fd >= 0)
			close(*fd);
	if (target->cgroup >= 0)
		close(target->cgroup);
	if (target->signals >= 0)
		close(target->signals);
	free(target->pidfds.items);
	free(target->awaited.items);
}
