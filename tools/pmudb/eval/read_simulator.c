/* The statistics file of hexagon-sim. */
#include <fnmatch.h>

#include "length.h"
#include "readers.h"
#include "text_value.h"

#define CYCLES_LABEL  "QDSP6_clk_cnt"
#define COMMAND_LABEL "Command line used to invoke simulator"

bool is_simulator_statistics(const char *text)
{
	return strstr(text, "PMU Statistics collection") || strstr(text, CYCLES_LABEL);
}

const char *simulator_cpu(struct arena *arena, const char *text)
{
	const char *option = is_simulator_statistics(text) ? strstr(text, "-mv") : NULL;
	int digits = option ? (int)strspn(option + 3, "0123456789") : 0;

	return digits ? arena_format(arena, "hexagon/v%.*s", digits, option + 3) : NULL;
}

/* Packets without instructions show it too, where the command line is cut off. */
static bool lacks_timing(const char *text)
{
	const char *command = strstr(text, COMMAND_LABEL);

	return (command && !strstr(command, "--timing")) ||
	       (strstr(text, ":COMMITTED_INSTS:0") && !strstr(text, ":COMMITTED_PKT_ANY:0"));
}

/* Without its timing model, the simulator is known to count only these, and prints 0 for most. */
static bool is_always_modelled(const char *name)
{
	static const char *const patterns[] = { "COMMITTED_PKT_ANY", "COMMITTED_PKT_T[0-9]",
						"*_THREAD_RUNNING", "JTLB_MISS" };

	for (size_t i = 0; i < LENGTH(patterns); i++)
		if (fnmatch(patterns[i], name, 0) == 0)
			return true;
	return false;
}

static double parse_count(const struct count_file *file, const char *text)
{
	uint64_t count;

	if (!text || text_to_number(text_trim(text_of(text)), 10, UINT64_MAX, &count))
		count_file_fail(file, "this line does not end in a count");
	return (double)count;
}

void read_simulator_statistics(struct count_table *counts, struct count_file *file)
{
	const struct pmudb_cpu *cpu = counts->cpu;
	const char *id = simulator_cpu(&counts->arena, file->rest);
	const struct pmudb_cpu *simulated = id ? pmudb_find_cpu(pmudb_of(cpu), id) : NULL;
	bool untimed = lacks_timing(file->rest);
	struct run_tally *tally = counts_tally(counts, text_of(""));

	if (!pmudb_has(cpu, PMUDB_HAS_CODE_LIST) || (simulated && simulated != cpu))
		count_file_fail(file, "these are statistics of %s, not of %s",
				id ? id : "a Hexagon", pmudb_cpu_id(cpu));
	for (char *line; (line = count_file_line(file));) {
		const char *code = strsep(&line, ":");
		struct pmudb_request request;

		if (strncmp(code, CYCLES_LABEL, strlen(CYCLES_LABEL)) == 0) {
			size_t column = counts_input_column(counts, "#cycles");

			/* A file may hold several collections, which add up. */
			counts_add(counts, tally, column, parse_count(file, line), NULL);
		}
		if (strncmp(code, "0x", 2) != 0)
			continue;

		/* Names stay where codes move between versions. */
		const char *name = strsep(&line, ":");
		double count = parse_count(file, line);
		const struct pmudb_event *event = pmudb_find_event(cpu, name);
		bool unmodelled = untimed && !count && !is_always_modelled(name);

		if (event && pmudb_request_event(cpu, event, &request) == PMUDB_OK)
			counts_add(counts, tally, counts_event_column(counts, &request),
				   count * counts_scale(cpu, event),
				   unmodelled ? "was not modelled: run the simulator with --timing"
					      : NULL);
	}
}
