#include "loading.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "heap.h"
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "cli.h"
#include "suggest.h"

#define CONTEXT_BYTES  100
#define SHOWN_WARNINGS 5

struct tally {
	const struct load_options *options;
	size_t warnings;
};

static bool is_continuation(char byte)
{
	return (byte & 0xc0) == 0x80;
}

/* A file's control characters must not reach the terminal. */
static void print_plain(FILE *stream, const char *text, size_t length)
{
	for (size_t i = 0; i < length; i++) {
		unsigned char byte = (unsigned char)text[i];

		putc_unlocked((byte < ' ' && byte != '\t') || byte == 0x7f ? '?' : byte, stream);
	}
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
	print_plain(stream, line + start, end - start);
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

	fputs(diagnostic->file, memory);
	if (diagnostic->line)
		fprintf(memory, ":%u:%u", diagnostic->line, diagnostic->column);
	fprintf(memory, ": %s: ", diagnostic->is_error ? "error" : "warning");
	print_plain(memory, diagnostic->message, strlen(diagnostic->message));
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

void loading_fail_unknown_cpu(const struct pmudb *db, const char *name)
{
	struct suggestions near = { .typed = name };
	bool model_only = !strchr(name, '/');

	for (size_t i = 0; db && i < db->cpu_count; i++) {
		const struct pmudb_cpu *cpu = pmudb_cpu_at(db, i);
		const char *id = pmudb_text(cpu, cpu->id);
		const char *slash = strchr(id, '/');

		suggestions_offer(&near, id, model_only && slash ? slash + 1 : id);
	}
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
		loading_fail_unknown_cpu(all.db, result->unknown_cpu);
	}
}

static void report(void *context, const struct load_diagnostic *diagnostic)
{
	struct tally *tally = context;

	tally->warnings += !diagnostic->is_error;
	if (diagnostic->is_error || tally->options->lint || tally->warnings <= SHOWN_WARNINGS)
		loading_print_diagnostic(stderr, diagnostic);
}

static void forward_dependency(void *context, const char *path)
{
	const struct load_options *options = ((const struct tally *)context)->options;

	options->depends_on(options->context, path);
}

/* Fresh pages cost more than parsing does, so the packed block should reuse the model's. */
static void keep_freed_memory(void)
{
#ifdef __GLIBC__
	mallopt(M_MMAP_THRESHOLD, 2 << 20);
	mallopt(M_TRIM_THRESHOLD, 16 << 20);
	mallopt(M_TOP_PAD, 1 << 20);
#endif
}

struct load_result loading_load(const char *const *places, size_t count,
				const struct load_options *options, bool werror)
{
	struct tally tally = { options, 0 };
	struct load_options reporting = *options;
	const char *installed = loading_installed_events();
	struct load_result result;

	keep_freed_memory();
	reporting.include_roots = &installed;
	reporting.include_root_count = installed != NULL;
	reporting.report = report;
	reporting.depends_on = options->depends_on ? forward_dependency : NULL;
	reporting.context = &tally;

	enum load_status status = load_database(places, count, &reporting, &result);

	if (!options->lint && tally.warnings > SHOWN_WARNINGS)
		cli_message("%zu more warnings; 'pmudb lint' shows them all",
			    tally.warnings - SHOWN_WARNINGS);
	loading_require_verdict(status, places, count, &result);
	if (status != LOAD_OK || (werror && tally.warnings))
		cli_exit(CLI_NO);
	return result;
}
