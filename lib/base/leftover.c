#include "leftover.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli.h"
#include "heap.h"
#include "length.h"
#include "path.h"

#define TEMPORARY_NAME ".pmudb-XXXXXX"

static const int ending_signals[] = { SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXCPU, SIGXFSZ };
static struct leftover *newest;
static pid_t owner;

static void remove_all(void)
{
	/* A forked child has the list too. */
	if (getpid() != owner)
		return;
	for (const struct leftover *leftover = newest; leftover; leftover = leftover->older)
		if (unlink(leftover->path) != 0)
			rmdir(leftover->path);
}

static void remove_all_and_end(int number)
{
	remove_all();
	raise(number);
}

static void watch_for_the_end(void)
{
	const struct sigaction action = { .sa_handler = remove_all_and_end,
					  .sa_flags = SA_RESETHAND };
	struct sigaction old;

	owner = getpid();
	atexit(remove_all);
	for (size_t i = 0; i < LENGTH(ending_signals); i++)
		if (sigaction(ending_signals[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
			sigaction(ending_signals[i], &action, NULL);
}

void leftover_hold_signals(bool hold)
{
	static unsigned depth;
	static sigset_t before;
	sigset_t held;

	sigemptyset(&held);
	for (size_t i = 0; i < LENGTH(ending_signals); i++)
		sigaddset(&held, ending_signals[i]);
	if (hold && !depth++)
		sigprocmask(SIG_BLOCK, &held, &before);
	else if (!hold && !--depth)
		sigprocmask(SIG_SETMASK, &before, NULL);
}

/* @length bytes of @path, then @name. Signals must be held. */
static struct leftover *add(const char *path, size_t length, const char *name)
{
	struct leftover *leftover = heap_zeroed(1, sizeof(*leftover) + length + strlen(name) + 1);

	if (!owner)
		watch_for_the_end();
	stpcpy(mempcpy(leftover->path, path, length), name);
	leftover->older = newest;
	if (newest)
		newest->newer = leftover;
	return newest = leftover;
}

void leftover_forget(struct leftover *leftover)
{
	leftover_hold_signals(true);
	*(leftover->newer ? &leftover->newer->older : &newest) = leftover->older;
	if (leftover->older)
		leftover->older->newer = leftover->newer;
	free(leftover);
	leftover_hold_signals(false);
}

struct leftover *leftover_make_file(const char *beside, int *fd)
{
	leftover_hold_signals(true);

	struct leftover *file = add(beside, (size_t)(path_name(beside) - beside), TEMPORARY_NAME);

	*fd = mkostemp(file->path, O_CLOEXEC);
	if (*fd < 0)
		leftover_forget(file);
	leftover_hold_signals(false);
	return *fd < 0 ? NULL : file;
}

void leftover_make_directories(const char *path)
{
	leftover_hold_signals(true);
	for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
		struct leftover *directory = add(path, (size_t)(slash - path), "");

		if (mkdir(directory->path, 0777) == 0)
			continue;
		leftover_forget(directory);
		if (errno != EEXIST)
			cli_fail(CLI_TROUBLE, "cannot make %.*s: %s", (int)(slash - path), path,
				 strerror(errno));
	}
	leftover_hold_signals(false);
}
