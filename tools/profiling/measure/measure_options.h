/* The options that pmud and pmucount share: which events, and on what. */
#ifndef MEASURE_MEASURE_OPTIONS_H
#define MEASURE_MEASURE_OPTIONS_H

#include "cli_options.h"
#include "database.h"
#include "selection.h"
#include "target.h"

/* Start it zeroed, but for what only the program knows of the selection. */
struct measure_options {
	struct database_choice database;
	struct selection_request selection;
	struct target_request target;
	char *specs;
	char *metrics;
};

/* Take these options, the program's @own and the command. Exits unless there is one target. */
void measure_parse(struct measure_options *options, const char *usage, const struct cli_option *own,
		   int argc, char **argv);

/* The events to measure. Explains and exits if this machine cannot count them. */
void measure_select(const struct measure_options *options, struct selection *selection);

void measure_options_free(struct measure_options *options);

#endif
