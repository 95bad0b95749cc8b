/* The subcommands of pmudb, and the command line that they share. */
#ifndef PMUDB_COMMAND_H
#define PMUDB_COMMAND_H

#include "cli_options.h"
#include "database.h"
#include "metric_list.h"

struct command_line {
	struct database_choice database;
	struct pmudb_options options;
	char **operands;
	size_t operand_count;
	struct strings metrics;
	struct strings always;
	struct strings chains; /* "" stands for all events that can be chained. */
	const char *cpuinfo;
	const char *format;
	bool json;
	bool all;
	bool groups;
	bool available;
	bool perf;
	bool werror;
};

extern struct command_line command_line;
extern const struct cli_option import_options[];
extern const struct cli_option export_options[];

/* The one CPU that @line means. From files, it has its metrics only where -M is given. */
const struct pmudb_cpu *chosen_cpu(const struct command_line *line);

/* The CPU that --cpu names, those that --cpuinfo describes, or else all. */
struct cpu_choice chosen_cpus(const struct command_line *line);

/* The metrics that -M names. Explains and exits if one is unknown. */
struct metric_list chosen_metrics(const struct command_line *line, const struct pmudb_cpu *cpu);

/* The fewest runs for the events of @metric alone; 0 if it has none, or one fits in no run. */
size_t metric_runs(const struct pmudb_cpu *cpu, const struct pmudb_metric *metric,
		   const struct pmudb_options *options);

/* Each returns the exit status. */
int command_cpus(const struct command_line *line);
int command_list(const struct command_line *line);
int command_show(const struct command_line *line);
int command_matrix(const struct command_line *line);
int command_check(const struct command_line *line);
int command_plan(const struct command_line *line);
int command_metrics(const struct command_line *line);
int command_eval(const struct command_line *line);
int command_decode(const struct command_line *line);
int command_lint(const struct command_line *line);
int command_import(const struct command_line *line);
int command_export(const struct command_line *line);

#endif
