/* What metrics need besides counts and times, such as #num_cores. */
#ifndef MEASURE_INPUTS_H
#define MEASURE_INPUTS_H

#include <stdbool.h>

#include "vector.h"

struct metric_inputs {
	struct strings given; /* NAME=VALUE */
	bool whole_cores;     /* Every thread of each core is measured. */
};

/* Set *@value to the last that is @given for @name, if there is one. */
bool metric_given_input(const struct strings *given, const char *name, double *value);

/* That, or else this machine's value, or else NaN. */
double metric_input(const struct metric_inputs *inputs, const char *name);

#endif
