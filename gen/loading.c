#include "loading.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "arena.h"
#include "cli.h"
#include "heap.h"
#include "path.h"
#include "printable.h"
#include "suggest.h"

#define CONTEXT_BYTES  100
#define SHOWN_WARNINGS 5
#define ADDED_FOR_ALL  "/var/lib/pmudb/events"

static bool is_continuation(char byte)
{
	return (byte & 0xc0) == 0x80;
}

/* A long line is cut to the part around the caret. */
static void print_source(FILE *stream, const struct load_diagnostic *diagnostic)
{
	const char *line = diagnostic->source;
	size_t length = diagnostic->source_length;
	size_t caret = diagnostic->column - 1 < length ? diagnostic->column - 1 : length;
	size_t start = caret > CONTEXT_BYTES ? caret - CONTEXT_BYTES : 0;
	size_t end = length - caret > CONTEXT_BYTES ? caret + CONTEXT_BYTES : length;

	while (start < caret && is_continuation(line[start]))
		start++;
	while (end < length && end > caret && is_continuation(line[end]))
		end--;

	fputs(start ? "..." : "", stream);
	printable_write(stream, line + start, end - start);
	fprintf(stream, "%s\n%s", end < length ? "..." : "", start ? "   " : "");
	for (size_t i = start; i < caret; i++)
		if (!is_continuation(line[i]))
			putc_unlocked(line[i] == '\t' ? '\t' : ' ', stream);
	fputs("^\n", stream);
}

void loading_print_diagnostic(FILE *stream, const struct load_diagnostic *diagnostic)
{
	/* One write for each, since standard error has no buffer. */
	char *text = NULL;
	size_t size = 0;
	FILE *memory = heap_check(open_memstream(&text, &size));

	printable_write(memory, diagnostic->file, strlen(diagnostic->file));
	if (diagnostic->line)
		fprintf(memory, ":%u:%u", diagnostic->line, diagnostic->column);
	fprintf(memory, ": %s: ", diagnostic->is_error ? "error" : "warning");
	printable_write(memory, diagnostic->message, strlen(diagnostic->message));
	fprintf(memory, " [%s]\n", diagnostic->id);
	if (diagnostic->source_length && strcmp(diagnostic->id, "encoding") != 0)
		print_source(memory, diagnostic);
	fclose(memory);
	fwrite(heap_check(text), 1, size, stream);
	free(text);
}

/* By a relative path, so that an installation can be moved and never reads another's files. */
const char *loading_installed_events(void)
{
	static char path[PATH_MAX + sizeof(PMUDB_EVENTS_FROM_BINDIR)];
	ssize_t length = readlink("/proc/self/exe", path, PATH_MAX);
	char *slash = length > 0 ? memrchr(path, '/', (size_t)length) : NULL;

	if (!slash)
		return NULL;
	memcpy(slash + 1, PMUDB_EVENTS_FROM_BINDIR, sizeof(PMUDB_EVENTS_FROM_BINDIR));
	return path;
}

static struct arena lasting;

const char *loading_added_directory(bool for_user)
{
	const char *chosen = secure_getenv(for_user ? "XDG_DATA_HOME" : "PMUDB_SYSTEM_EVENTS");
	const char *home = secure_getenv("HOME");

	if (chosen && *chosen == '/')
		return for_user ? arena_format(&lasting, "%s/pmudb/events", chosen) : chosen;
	if (!for_user)
		return ADDED_FOR_ALL;
	return home && *home == '/' ? arena_format(&lasting, "%s/.local/share/pmudb/events", home)
				    : NULL;
}

/*
 * Whether only root can change the directories above @path, down from the one of @length bytes.
 * Others may add to a sticky one, such as /tmp, if @may_be_sticky.
 */
static bool only_root_changes(char *path, size_t length, bool may_be_sticky)
{
	struct stat status;
	bool safe = true;

	for (char *slash = path + length; safe && slash; slash = strchr(slash + 1, '/')) {
		char *end = slash + (slash == path);
		char letter = *end;

		*end = '\0';
		safe = lstat(path, &status) == 0 && !status.st_uid &&
		       (!(status.st_mode & (S_IWGRP | S_IWOTH)) ||
			(may_be_sticky && status.st_mode & S_ISVTX));
		*end = letter;
	}
	return safe;
}

static bool has_usable_cpus(const char *directory)
{
	glob_t found;
	bool any = path_glob(directory, "*/*/events", GLOB_NOSORT, &found);
	bool safe = !any || geteuid() || only_root_changes(found.gl_pathv[0], 0, true);

	for (size_t i = 0; any && safe && !geteuid() && i < found.gl_pathc; i++)
		safe = only_root_changes(found.gl_pathv[i], strlen(directory), false);
	globfree(&found);
	if (!safe)
		cli_message("root does not read the CPUs in %s, which another user can change",
			    directory);
	return any && safe;
}

struct loading_places loading_added_places(void)
{
	static struct loading_places places;
	static bool is_known;
	char real[PATH_MAX];

	for (int for_user = 0; !is_known && for_user < 2; for_user++) {
		const char *directory = loading_added_directory(for_user);

		if (directory && access(directory, X_OK) == 0 && realpath(directory, real) &&
		    has_usable_cpus(real))
			places.paths[places.count++] = arena_format(&lasting, "%s", real);
	}
	is_known = true;
	return places;
}

static void offer_cpus(struct suggestions *near, const struct pmudb *db)
{
	bool model_only = !strchr(near->typed, '/');

	for (size_t i = 0; db && i < db->cpu_count; i++) {
		const struct pmudb_cpu *cpu = pmudb_cpu_at(db, i);
		const char *id = pmudb_cpu_id(cpu);
		const char *slash = strchr(id, '/');

		suggestions_offer(near, id, model_only && slash ? slash + 1 : id);
	}
}

void loading_fail_unknown_cpu(const struct pmudb *db, const struct pmudb *more, const char *name)
{
	struct suggestions near = { .typed = name };

	offer_cpus(&near, db);
	offer_cpus(&near, more);
	cli_fail(CLI_NO, "there is no one CPU called '%s'%s", name,
		 near.count ? suggestions_text(&near) : "; 'pmudb cpus' lists them");
}

void loading_require_verdict(enum load_status status, const char *const *places, size_t count,
			     const struct load_result *result)
{
	struct load_result all;

	if (status == LOAD_UNREADABLE)
		cli_exit(CLI_TROUBLE);
	if (status == LOAD_NO_MEMORY)
		heap_check(NULL);
	if (status == LOAD_UNKNOWN_CPU) {
		load_database(places, count, &(struct load_options){ .identities_only = true },
			      &all);
		loading_fail_unknown_cpu(all.db, NULL, result->unknown_cpu);
	}
}

/* Of the load in hand. The callbacks' context stays the caller's, for depends_on. */
static size_t warning_count;
static size_t warnings_to_show;

static void report(void *context, const struct load_diagnostic *diagnostic)
{
	(void)context;
	if (diagnostic->is_error || warning_count++ < warnings_to_show)
		loading_print_diagnostic(stderr, diagnostic);
}

struct load_result loading_load(const char *const *places, size_t count,
				const struct load_options *options, bool werror)
{
	struct load_options reporting = *options;
	const char *installed = loading_installed_events();
	struct load_result result;

	reporting.include_roots = &installed;
	reporting.include_root_count = installed != NULL;
	reporting.report = report;
	warning_count = 0;
	warnings_to_show = options->lint ? SIZE_MAX : SHOWN_WARNINGS;

	enum load_status status = load_database(places, count, &reporting, &result);

	if (warning_count > warnings_to_show)
		cli_message("%zu more warnings; 'pmudb lint' shows them all",
			    warning_count - warnings_to_show);
	loading_require_verdict(status, places, count, &result);
	if (status != LOAD_OK || (werror && warning_count))
		cli_exit(CLI_NO);
	return result;
}

static bool lacks_a_cpu(const char *const *places, size_t count, const struct load_options *options)
{
	const struct load_options names = { .cpus = options->cpus,
					    .cpu_count = options->cpu_count,
					    .identities_only = true };
	struct load_result result;
	bool lacks = load_database(places, count, &names, &result) == LOAD_UNKNOWN_CPU;

	free(result.db);
	return lacks;
}

/* A build must not gain CPUs, or change, by what its machine happens to have installed. */
struct load_result loading_load_with_added(const char *const *places, size_t count,
					   const struct load_options *options, bool werror)
{
	struct loading_places added = { 0 };

	if (options->cpu_count && lacks_a_cpu(places, count, options))
		added = loading_added_places();

	const char **all = arena_zeroed(&lasting, (added.count + count) * sizeof(*all));

	memcpy(mempcpy(all, added.paths, added.count * sizeof(*all)), places, count * sizeof(*all));
	return loading_load(all, added.count + count, options, werror);
}
