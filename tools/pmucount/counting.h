/* Running the target, as often as is asked, and reading the counters. */
#ifndef PMUCOUNT_COUNTING_H
#define PMUCOUNT_COUNTING_H

#include "output.h"

struct counting {
	const struct target_request *target;
	struct result_plan plan;
	struct count_output output;
	int64_t interval; /* In nanoseconds; 0 for totals alone. */
	uint64_t repeats;
	bool each_run; /* Run the command for each planned run, so that nothing takes turns. */
	int status;    /* The first exit status that was not 0. */
	struct number_list held; /* Descriptors of the first pass's software events. */
};

/* Count and print. Returns NULL, or a message to free. */
char *counting_run(struct counting *counting);

#endif
