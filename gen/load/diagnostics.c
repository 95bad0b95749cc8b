#include "diagnostics.h"

#include <stdarg.h>
#include <stdio.h>

#include "loader.h"

enum level { ERROR, WARNING, LINT };

static const struct {
	char id[28];
	enum level level;
} catalogue[] = {
#define DIAGNOSTIC(name, id, level) { id, level },
#include "diagnostics.def"
#undef DIAGNOSTIC
};

struct finding {
	struct source *source;
	const char *at;
	const char *message;
	size_t sequence;
	enum diagnostic_id id;
};

void diagnose(struct loader *loader, const char *at, enum diagnostic_id id, const char *format, ...)
{
	char message[1024];
	va_list args;

	if (loader_gave_up(loader) || (catalogue[id].level == LINT && !loader->options->lint))
		return;

	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);

	loader->error_count += catalogue[id].level == ERROR;
	if (loader_gave_up(loader)) {
		id = DIAG_LIMIT;
		snprintf(message, sizeof(message), "giving up after %d errors", LOAD_MAX_ERRORS);
	}

	struct finding finding = { source_holding(loader, at), at,
				   arena_format(&loader->arena, "%s", message),
				   loader->findings.count, id };

	*VECTOR_ADD(&loader->arena, loader->findings) = finding;
}

static void deliver(struct loader *loader, const struct load_diagnostic *diagnostic)
{
	if (loader->options->report)
		loader->options->report(loader->options->context, diagnostic);
}

void diagnose_unreadable(struct loader *loader, const char *path, const char *why)
{
	struct load_diagnostic diagnostic = {
		.file = path, .is_error = true, .id = catalogue[DIAG_UNREADABLE].id, .message = why
	};

	loader->error_count++;
	loader->unreadable = true;
	deliver(loader, &diagnostic);
}

const char *diagnose_place(struct loader *loader, const char *at)
{
	struct source *source = source_holding(loader, at);

	return arena_format(&loader->arena, "%s:%u", source->path,
			    source_line(loader, source, at).number);
}

static int compare_findings(const void *left, const void *right)
{
	const struct finding *a = left;
	const struct finding *b = right;

	if (a->source != b->source)
		return a->source->number < b->source->number ? -1 : 1;
	if (a->at != b->at)
		return a->at < b->at ? -1 : 1;
	return a->sequence < b->sequence ? -1 : 1;
}

/* A file that several CPUs include would repeat its findings for each. */
static bool is_news(struct loader *loader, const struct load_diagnostic *diagnostic)
{
	const char *text = arena_format(&loader->arena, "%s:%u:%u:%s", diagnostic->file,
					diagnostic->line, diagnostic->column, diagnostic->message);

	return map_add_text(&loader->lasting, &loader->seen, text);
}

void diagnostics_deliver(struct loader *loader)
{
	VECTOR_SORT(loader->findings, compare_findings);
	VECTOR_EACH(finding, loader->findings) {
		struct source_line line = source_line(loader, finding->source, finding->at);
		struct load_diagnostic diagnostic = {
			.file = finding->source->path,
			.line = line.number,
			.column = (unsigned)(finding->at - line.text.start) + 1,
			.is_error = catalogue[finding->id].level == ERROR,
			.id = catalogue[finding->id].id,
			.message = finding->message,
			.source = line.text.start,
			.source_length = line.text.length,
		};

		if (is_news(loader, &diagnostic))
			deliver(loader, &diagnostic);
	}
	loader->findings.count = 0;
}
