/* pmureport's command line. */
#ifndef PMUREPORT_OPTIONS_H
#define PMUREPORT_OPTIONS_H

#include "read_store.h"
#include "table.h"

enum format { FORMAT_TEXT, FORMAT_JSON, FORMAT_FOLDED, FORMAT_PPROF, FORMAT_HTML };

static inline bool format_holds_stacks(enum format format)
{
	return format != FORMAT_TEXT && format != FORMAT_JSON;
}

struct options {
	VECTOR(struct store_choice) choices; /* The current side's come first. */
	enum format format;
	const char *output;
	const char *copy;
	bool list;
	bool tree;
	double threshold; /* In percent. */
	bool compact;
	uint64_t live_seconds;
	bool keep_mangled;
	struct table_layout layout;
	struct filter filter;
	struct debug_search search;
};

/* Exits after --help, --version or a mistake. */
struct options *options_parse(int argc, char **argv);

#endif
