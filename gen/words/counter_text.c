#include "counter_text.h"

#include <stdbool.h>

static char *put_counter(char *end, int counter, char after)
{
	if (counter > 9)
		*end++ = (char)('0' + counter / 10);
	*end++ = (char)('0' + counter % 10);
	*end++ = after;
	return end;
}

static const char *spell(uint64_t counters, bool ranges, struct counter_text *buffer)
{
	char *end = buffer->text;

	if (!counters)
		return ranges ? "none" : "";
	while (counters) {
		int first = __builtin_ctzll(counters);
		int last = first;

		while (ranges && last < 63 && counters >> (last + 1) & 1)
			last++;
		if (last > first)
			end = put_counter(end, first, last > first + 1 ? '-' : ',');
		end = put_counter(end, last, ',');
		counters &= ~(uint64_t)1 << last;
	}
	end[-1] = '\0';
	return buffer->text;
}

const char *counters_text(uint64_t counters, struct counter_text *buffer)
{
	return spell(counters, true, buffer);
}

const char *counters_list(uint64_t counters, struct counter_text *buffer)
{
	return spell(counters, false, buffer);
}
