#include "jit.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "heap.h"
#include "live_machine.h"
#include "measure/clock.h"
#include "measure/system.h"

/* Sorting a long map takes time, so it is looked at less often. */
#define LOOK_INTERVAL	    (10 * MILLISECOND)
#define INTERVAL_PER_SYMBOL (MILLISECOND / 100)

enum { START_TIME_FIELD = 22, SLACK_SECONDS = 2, RECENT_SECONDS = 10 };

/* Number @wanted, from 1, on the line of /proc/PID/status after @label; or its last, or @absent. */
static long status_number(const char *status, const char *label, int wanted, long absent)
{
	char *next = strstr(status, label);
	long number = absent;

	if (next)
		next += strlen(label);
	while (next && *next == '\t' && wanted--)
		number = strtol(next, &next, 10);
	return number;
}

/* When the process started, in seconds since 1970; for one that has ended, a recent time. */
static time_t start_time(int pid)
{
	char *stat = system_read("/proc/%d/stat", pid);
	const char *field = stat ? strrchr(stat, ')') : NULL;
	time_t started = time(NULL) - RECENT_SECONDS;

	for (int number = 2; field && number < START_TIME_FIELD; number++)
		field = strchr(field + 1, ' ');
	if (field)
		started = (time_t)(clock_to_wall(CLOCK_BOOTTIME, 0) / SECOND +
				   strtoll(field, NULL, 10) / sysconf(_SC_CLK_TCK));
	free(stat);
	return started;
}

struct jit *jit_open(int pid)
{
	const int flags = O_PATH | O_DIRECTORY | O_CLOEXEC;
	struct jit *jit = heap_zeroed(1, sizeof(*jit));
	const int tid = live_thread_of(pid);
	char *theirs = heap_format("/proc/%d/root/tmp", tid);
	char *root = heap_format("/proc/%d/root", tid);
	char *status = system_read("/proc/%d/status", pid);
	const char *known = status ? status : "";

	/* Of a process that has already ended, only a file of our own in our /tmp is believed. */
	jit->map = (struct perf_map){
		.directory = open(access(root, F_OK) == 0 ? theirs : "/tmp", flags),
		.pid = (int)status_number(known, "\nNSpid:", -1, pid),
		.owner = (uid_t)status_number(known, "\nUid:", 2, (long)geteuid()),
		.oldest = start_time(pid) - SLACK_SECONDS,
	};
	code_image_init(&jit->image, STORE_IMAGE_ANONYMOUS, "[jit]");
	jit->image.fingerprint = (uint64_t)jit->map.oldest << 32 | (uint32_t)pid;
	jit->image.symbols = &jit->map.symbols;
	free(status);
	free(root);
	free(theirs);
	return jit;
}

bool jit_has_names(struct jit *jit, uint64_t time)
{
	if (time >= jit->next_look) {
		if (perf_map_refresh(&jit->map))
			code_image_renew(&jit->image);
		jit->next_look =
			time + LOOK_INTERVAL + jit->map.symbols.count * INTERVAL_PER_SYMBOL;
	}
	return jit->map.symbols.count;
}

void jit_close(struct jit *jit)
{
	if (!jit)
		return;
	perf_map_free(&jit->map);
	free(jit->image.path);
	free(jit);
}
