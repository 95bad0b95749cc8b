#include "linux_source.h"

#include <errno.h>
#include <fnmatch.h>
#include <ftw.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli.h"
#include "input.h"
#include "leftover.h"
#include "path.h"

#define EVENTS_IN_LINUX	 "tools/perf/pmu-events/arch"
#define OPEN_DIRECTORIES 4

static char *unpacked;

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
	(void)status;
	(void)type;
	(void)walk;
	remove(path);
	return 0;
}

void linux_source_close(void)
{
	if (!unpacked)
		return;
	nftw(unpacked, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
	unpacked = NULL;
	leftover_hold_signals(false);
}

/* Unpacking takes many seconds, so a signal for us stops @child and then waits its turn. */
static bool succeeds(pid_t child, const sigset_t *awaited)
{
	int status = -1;

	for (int number; waitpid(child, &status, WNOHANG) == 0 && sigwait(awaited, &number) == 0;) {
		if (number == SIGCHLD)
			continue;
		kill(child, SIGKILL);
		waitpid(child, NULL, 0);
		raise(number);
		linux_source_close();
		return false;
	}
	return status == 0;
}

static void run_tar(const char *tarball)
{
	/* To tar, a colon before any slash names another host. */
	char *archive = kept_format("%s%s", *tarball == '/' ? "" : "./", tarball);
	const char *const words[] = { "tar",	"--extract",	 "--no-same-owner",
				      "--file", archive,	 "--directory",
				      unpacked, "--no-anchored", EVENTS_IN_LINUX,
				      NULL };
	sigset_t awaited;
	pid_t child;

	sigemptyset(&awaited);
	sigaddset(&awaited, SIGCHLD);
	sigprocmask(SIG_BLOCK, &awaited, NULL);
	sigaddset(&awaited, SIGINT);
	sigaddset(&awaited, SIGTERM);
	errno = posix_spawnp(&child, *words, NULL, NULL, (char *const *)words, environ);
	if (errno)
		cli_fail(CLI_TROUBLE, "cannot run tar: %s", strerror(errno));
	if (!succeeds(child, &awaited))
		cli_fail(CLI_NO, "tar could not unpack " EVENTS_IN_LINUX " from %s", tarball);
}

/* Most tarballs have one directory at the top. */
static const char *unpack(const char *tarball)
{
	const char *parent = getenv("TMPDIR");
	char *directory = kept_format("%s/pmudb-XXXXXX", parent && *parent ? parent : "/tmp");
	glob_t found;

	if (access(tarball, R_OK) != 0)
		cli_fail(CLI_TROUBLE, "cannot read %s: %s", tarball, strerror(errno));
	leftover_hold_signals(true);
	if (!(unpacked = mkdtemp(directory)))
		cli_fail(CLI_TROUBLE, "cannot make %s: %s", directory, strerror(errno));
	atexit(linux_source_close);
	run_tar(tarball);
	if (path_glob(directory, "*/" EVENTS_IN_LINUX, 0, &found))
		directory = kept_copy(found.gl_pathv[0]);
	globfree(&found);
	return directory;
}

const char *linux_source_open(const char *source)
{
	if (fnmatch("*.tar", source, 0) == 0 ||
	    fnmatch("*.tar.[a-z]*", path_name(source), 0) == 0 ||
	    fnmatch("*.t[gx]z", source, 0) == 0)
		source = unpack(source);

	char *inside = kept_format("%s/" EVENTS_IN_LINUX, source);

	return access(inside, F_OK) == 0 ? inside : source;
}
