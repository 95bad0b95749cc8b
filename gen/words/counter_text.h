/* A set of counters as "0,2" or "0-7". */
#ifndef WORDS_COUNTER_TEXT_H
#define WORDS_COUNTER_TEXT_H

#include <stdint.h>

struct counter_text {
	char text[3 * 64];
};

const char *counters_text(uint64_t counters, struct counter_text *buffer);

/* Without ranges, which oprofile and perf do not know, and "" for none. */
const char *counters_list(uint64_t counters, struct counter_text *buffer);

#endif
