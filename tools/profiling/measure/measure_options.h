/* The options that pmud, pmud-agent and pmucount share: which events, and on what. */
#ifndef MEASURE_MEASURE_OPTIONS_H
#define MEASURE_MEASURE_OPTIONS_H

#include "cli_options.h"
#include "database.h"
#include "inputs.h"
#include "selection.h"
#include "target.h"

/* Start it zeroed, but for what only the program knows of the selection. */
struct measure_options {
	struct database_choice database;
	struct selection_request selection;
	struct target_request target;
	struct metric_inputs inputs;
	char *specs;
	char *metrics;
	bool system_wide;
	bool call_graph; /* These two are offered only for sampling. */
	bool quiet;
};

/* Take these options, the program's @own and the command. */
void measure_parse(struct measure_options *options, const char *usage, const struct cli_option *own,
		   int argc, char **argv);

/* Exits unless the options give one target. */
void measure_choose_target(struct measure_options *options);

/* The events to measure. Explains and exits if this machine cannot count them. */
void measure_select(const struct measure_options *options, struct selection *selection);

void measure_options_free(struct measure_options *options);

#endif
