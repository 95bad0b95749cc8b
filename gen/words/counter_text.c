#include "counter_text.h"

static char *put_counter(char *end, int counter, char after)
{
	if (counter > 9)
		*end++ = (char)('0' + counter / 10);
	*end++ = (char)('0' + counter % 10);
	*end++ = after;
	return end;
}

const char *counters_text(uint64_t counters, struct counter_text *buffer)
{
	char *end = buffer->text;

	if (!counters)
		return "none";
	while (counters) {
		int first = __builtin_ctzll(counters);
		int last = first;

		while (last < 63 && counters >> (last + 1) & 1)
			last++;
		if (last > first)
			end = put_counter(end, first, last > first + 1 ? '-' : ',');
		end = put_counter(end, last, ',');
		counters &= ~(uint64_t)1 << last;
	}
	end[-1] = '\0';
	return buffer->text;
}
