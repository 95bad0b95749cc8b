#include "jit.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "heap.h"
#include "live_machine.h"
#include "measure/clock.h"
#include "measure/system.h"

/* Sorting a long map takes time, so it is read less often. */
#define INTERVAL_PER_SYMBOL (MILLISECOND / 1000)
#define RECORDED_INTERVAL   (100 * MILLISECOND)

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

static const struct symbol *note_missing(void *owner, uint64_t address)
{
	struct jit *jit = owner;

	/* Unlike process_vm_readv(), this does not wait for a process's own handler of faults. */
	if (jit->unopened_thread) {
		char *path = heap_format("/proc/%d/mem", jit->unopened_thread);

		jit->watch.memory = open(path, O_RDONLY | O_CLOEXEC);
		jit->unopened_thread = 0;
		free(path);
	}
	code_watch_add(&jit->watch, address);
	return NULL;
}

/* @pid is the process's in the records. */
static struct jit *jit_new(const char *directory, struct perf_map map, int pid)
{
	struct jit *jit = heap_zeroed(1, sizeof(*jit));

	jit->map = map;
	jit->map.directory = open(directory, O_PATH | O_DIRECTORY | O_CLOEXEC);
	jit->watch.memory = -1;
	code_image_init(&jit->image, STORE_IMAGE_ANONYMOUS, "[jit]");
	code_image_init(&jit->nameless, STORE_IMAGE_ANONYMOUS, "[anon]");
	jit->image.fingerprint = (uint64_t)map.oldest << 32 | (uint32_t)pid;
	jit->image.symbols = &jit->map.symbols;
	jit->nameless.fingerprint = jit->nameless.serial;
	return jit;
}

struct jit *jit_open(int pid)
{
	const int tid = live_thread_of(pid);
	char *theirs = heap_format("/proc/%d/root/tmp", tid);
	char *root = heap_format("/proc/%d/root", tid);
	char *status = system_read("/proc/%d/status", pid);
	const char *known = status ? status : "";
	const struct perf_map map = {
		.pid = (int)status_number(known, "\nNSpid:", -1, pid),
		.owner = (uid_t)status_number(known, "\nUid:", 2, (long)geteuid()),
		.oldest = start_time(pid) - SLACK_SECONDS,
	};

	/* Of a process that has already ended, only a file of our own in our /tmp is believed. */
	struct jit *jit = jit_new(access(root, F_OK) == 0 ? theirs : "/tmp", map, pid);

	jit->image.find_missing = jit->nameless.find_missing = note_missing;
	jit->image.owner = jit->nameless.owner = jit;
	jit->unopened_thread = tid;
	jit->live = true;
	free(status);
	free(root);
	free(theirs);
	return jit;
}

struct jit *jit_open_recorded(const char *directory, int pid, time_t oldest)
{
	return jit_new(directory,
		       (struct perf_map){ .pid = pid, .owner = geteuid(), .oldest = oldest }, pid);
}

static void read_map(struct jit *jit)
{
	if (perf_map_refresh(&jit->map)) {
		code_image_renew(&jit->image);
		jit->map_changed = true;
		jit->next_read = jit->looked + jit->map.symbols.count * INTERVAL_PER_SYMBOL;
	}
	jit->stale = false;
}

/*
 * Samples come late, and addresses are reused. What earlier looks read is older than this sample,
 * and all that is older is in the file now. Of a recording, no entry's age is known.
 */
static void look(struct jit *jit, uint64_t time)
{
	if (jit->live)
		jit->map.settled_names = jit->map.symbols.names.count;
	jit->looked = jit->live ? (uint64_t)clock_now(CLOCK_MONOTONIC) : time + RECORDED_INTERVAL;
	if (jit->looked >= jit->next_read)
		read_map(jit);
	else
		jit->stale = perf_map_is_stale(&jit->map);
}

struct code_image *jit_image(struct jit *jit, uint64_t address, uint64_t time)
{
	if (time >= jit->looked)
		look(jit, time);
	jit->ran = true;
	return !jit->map.symbols.count || jit->stale || perf_map_is_in_doubt(&jit->map, address)
		       ? &jit->nameless
		       : &jit->image;
}

static bool has_news(const struct jit *jit)
{
	return jit->map_changed && jit->map.symbols.count;
}

bool jit_has_late_names(struct jit *jit, uint32_t *oldest)
{
	uint32_t first = UINT32_MAX;

	if (!jit->watch.pages.values.count)
		return false;
	jit->looked = (uint64_t)clock_now(CLOCK_MONOTONIC);
	read_map(jit);

	/* Later samples must not share a frame with those of the code that was there before. */
	if ((jit->ran || has_news(jit)) && code_watch_check(&jit->watch)) {
		code_image_renew(&jit->image);
		code_image_renew(&jit->nameless);
	}
	if (!has_news(jit))
		return false;
	VECTOR_EACH(page, jit->watch.pages.values)
		VECTOR_EACH(code, *(struct watched_page *)*page)
			if (code->since < first && perf_map_find_sure(&jit->map, code->address))
				first = code->since;
	*oldest = jit->watch.batch - first;
	return first <= jit->watch.batch;
}

const struct symbol *jit_late_name(const struct jit *jit, uint64_t address, uint32_t age)
{
	return code_watch_vouches(&jit->watch, address, age)
		       ? perf_map_find_sure(&jit->map, address)
		       : NULL;
}

static bool is_listed(void *context, uint64_t address)
{
	const struct perf_map *map = context;
	const struct symbol *symbol = symbol_table_find(&map->symbols, address);

	return symbol && perf_map_is_whole(map, symbol);
}

void jit_end_batch(struct jit *jit)
{
	/* Its frames may have got names, which later samples must not inherit. */
	if (has_news(jit)) {
		code_watch_drop(&jit->watch, is_listed, &jit->map);
		code_image_renew(&jit->nameless);
	}
	jit->watch.batch++;
	jit->ran = jit->map_changed = false;
}

void jit_close(struct jit *jit)
{
	if (!jit)
		return;
	perf_map_free(&jit->map);
	code_watch_free(&jit->watch);
	free(jit->image.path);
	free(jit->nameless.path);
	free(jit);
}
