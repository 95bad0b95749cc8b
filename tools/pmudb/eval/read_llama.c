/* The profile-op lines of llama.cpp's Hexagon back end, added up by operation. */
#include "../other_tools.h"
#include "cli.h"
#include "readers.h"
#include "text_value.h"

#define MARK	  "profile-op "
#define LIST_MARK "pmu-evt ["
#define COUNTERS  8

struct llama_log {
	struct count_table *counts;
	struct count_file *file;
	size_t seconds; /* Columns. */
	size_t cycles;
	size_t events[COUNTERS];
	double scales[COUNTERS];
	bool has_events;
};

bool is_llama_log(const char *text)
{
	return strstr(text, MARK) || strstr(text, LIST_MARK);
}

/* The eight numbers in @list, which may end in a bracket. */
static void parse_list(const struct llama_log *log, const char *list, uint64_t numbers[COUNTERS])
{
	struct text rest = { list, strcspn(list, "]") };
	bool valid = true;
	struct text item;

	for (size_t i = 0; valid && i < COUNTERS; i++)
		valid = text_next_item(&rest, &item) &&
			!text_to_number(item, 10, UINT64_MAX, &numbers[i]);
	if (!valid || rest.start)
		count_file_fail(log->file, "'%.60s' is not a list of %d numbers", list, COUNTERS);
}

static void choose_events(struct llama_log *log, const char *list)
{
	const struct pmudb_cpu *cpu = log->counts->cpu;
	uint64_t codes[COUNTERS];

	parse_list(log, list, codes);
	log->has_events = true;
	for (unsigned i = 0; i < COUNTERS; i++) {
		const struct pmudb_event *event = pmudb_find_code(cpu, codes[i], i);
		struct pmudb_request request;

		log->events[i] = NO_COLUMN;
		if (!event && codes[i])
			cli_message("%s: %s has no event %#x, so that count is left out",
				    log->file->path, pmudb_cpu_id(cpu), (unsigned)codes[i]);
		if (!event || pmudb_request_event(cpu, event, &request) != PMUDB_OK)
			continue;
		log->events[i] = counts_event_column(log->counts, &request);
		log->scales[i] = counts_scale(cpu, event);
		for (unsigned j = 0; j < i; j++)
			if (codes[j] == codes[i])
				log->events[i] = NO_COLUMN;
	}
}

/* Where neither the user nor the log has named the events. */
static void assume_events(struct llama_log *log)
{
	const char *list = getenv(CODE_LIST_VARIABLE);
	bool is_set = list && strchr(list, ',');

	cli_message("%s does not name its events, so they are taken to be %s; " CODE_LIST_VARIABLE
		    "=LIST before it names others",
		    log->file->path,
		    is_set ? "those in $" CODE_LIST_VARIABLE : "llama.cpp's default ones");
	choose_events(log, is_set ? list : CODE_LIST_DEFAULT);
}

/* The number after @label. */
static double number_after(const struct llama_log *log, const char *text, const char *label)
{
	const char *found = strstr(text, label);
	uint64_t number;

	if (found)
		found += strlen(label) + strspn(found + strlen(label), " ");
	if (!found ||
	    text_to_number((struct text){ found, strcspn(found, " ") }, 10, UINT64_MAX, &number))
		count_file_fail(log->file, "this profile-op line has no '%sNUMBER'", label);
	return (double)number;
}

static void read_operation(struct llama_log *log, const char *line)
{
	struct text name = text_trim((struct text){ line, strcspn(line, "|:") });
	/* The figures are the last field, and a tensor before them may have any name. */
	const char *figures = strrchr(line, strchr(line, '|') ? '|' : ':');
	uint64_t numbers[COUNTERS];

	/* A batch spans operations that have lines of their own. */
	if (text_is(name, "opbatch"))
		return;
	if (!figures)
		count_file_fail(log->file, "this profile-op line is cut short");

	struct run_tally *tally = counts_tally(log->counts, name);
	const char *list = strstr(figures, "pmu [");

	counts_add(log->counts, tally, log->seconds, number_after(log, figures, "usec ") / 1e6,
		   NULL);
	counts_add(log->counts, tally, log->cycles, number_after(log, figures, "cycles "), NULL);
	if (!list)
		return;
	if (!strchr(list, ']'))
		count_file_fail(log->file, "this profile-op line is cut short");
	if (!log->has_events)
		assume_events(log);
	parse_list(log, list + strlen("pmu ["), numbers);
	for (size_t i = 0; i < COUNTERS; i++)
		counts_add(log->counts, tally, log->events[i], (double)numbers[i] * log->scales[i],
			   NULL);
}

void read_llama_log(struct count_table *counts, struct count_file *file)
{
	struct llama_log log = { counts, file, counts_input_column(counts, "#seconds"),
				 .cycles = counts_input_column(counts, "#cycles") };

	if (!pmudb_has(counts->cpu, PMUDB_HAS_CODE_LIST))
		count_file_fail(
			file,
			"llama.cpp's log does not say which Hexagon ran it; name that, as in -c v79");
	if (file->code_list && strchr(file->code_list, ','))
		choose_events(&log, file->code_list);
	for (const char *line; (line = count_file_line(file));) {
		const char *operation = strstr(line, MARK);
		const char *list = operation ? NULL : strstr(line, LIST_MARK);

		if (operation) {
			read_operation(&log, operation + strlen(MARK));
		} else if (list && strchr(list, ',')) {
			/* llama.cpp prints this as it starts, so joined logs stay apart. */
			counts->run++;
			choose_events(&log, list + strlen(LIST_MARK));
		}
	}
}
