/* Times as users give and read them. They are nanoseconds since 1970, as in the store. */
#ifndef PMUREPORT_TIME_BOUND_H
#define PMUREPORT_TIME_BOUND_H

#include "measure/clock.h"

struct time_bound {
	int64_t time;
	bool from_start; /* The time counts from the start of each recording. */
	bool from_now;	 /* It lies so far back from the moment of asking. */
};

/* Read @text, given for @option; exits if it is no time. */
struct time_bound time_bound_parse(const char *option, const char *text);

/* Tie it to the present, if it counts from now. Do this before the next. */
struct time_bound time_bound_settle(struct time_bound bound);

int64_t time_bound_in_recording(struct time_bound bound, int64_t started);

/* Local time to the second, with its zone, in a form that time_bound_parse() reads. */
const char *time_format(int64_t time);

#endif
