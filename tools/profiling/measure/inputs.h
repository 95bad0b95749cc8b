/* What metrics need besides counts and times, such as #num_cores. */
#ifndef MEASURE_INPUTS_H
#define MEASURE_INPUTS_H

#include "cli_options.h"

struct metric_inputs {
	struct strings given; /* NAME=VALUE */
	bool whole_cores;     /* Every thread of each core is measured. */
};

/* The target is a struct strings. */
cli_take metric_take_input;

/* The value that the user gave for @name, or else this machine's, or else NaN. */
double metric_input(const struct metric_inputs *inputs, const char *name);

#endif
