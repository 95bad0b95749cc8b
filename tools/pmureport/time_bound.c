#include "time_bound.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "cli.h"
#include "length.h"
#include "pool.h"

/* The most seconds whose nanoseconds fit in 63 bits. */
#define LATEST_SECOND (INT64_MAX / SECOND - 1)

static bool parse_duration(const char *text, int64_t *duration)
{
	static const struct {
		const char *name;
		long double seconds;
	} units[] = { { "", 1 },     { "ms", 0.001L }, { "s", 1 },    { "m", 60 },
		      { "min", 60 }, { "h", 3600 },    { "d", 86400 } };
	char *unit;
	long double number = strtold(text, &unit);

	for (size_t i = 0; isdigit((unsigned char)*text) && i < LENGTH(units); i++) {
		if (strcmp(unit, units[i].name) != 0 || number * units[i].seconds > LATEST_SECOND)
			continue;
		*duration = (int64_t)(number * units[i].seconds * SECOND);
		return true;
	}
	return false;
}

/* Read the part of a date that @format describes, if it comes next. */
static bool take(const char **text, const char *format, struct tm *date)
{
	struct tm longer = *date;
	const char *rest = strptime(*text, format, &longer);

	if (!rest)
		return false;
	*text = rest;
	*date = longer;
	return true;
}

static bool parse_date(const char *text, int64_t *time)
{
	struct tm date = { .tm_isdst = -1 };

	if (!take(&text, "%Y-%m-%d", &date))
		return false;
	if (take(&text, "T%H:%M", &date) || take(&text, " %H:%M", &date))
		take(&text, ":%S", &date);

	bool zoned = take(&text, " %z", &date);
	long east = date.tm_gmtoff;
	int day = date.tm_mday;
	int64_t seconds = zoned ? timegm(&date) - east : mktime(&date);

	/* A day that its month lacks has moved on into the next. */
	if (*text || date.tm_mday != day || seconds < -LATEST_SECOND || seconds > LATEST_SECOND)
		return false;
	*time = seconds * SECOND;
	return true;
}

struct time_bound time_bound_parse(const char *option, const char *text)
{
	struct time_bound bound = { .from_start = *text == '+', .from_now = *text == '-' };
	bool signed_form = *text && strchr("+-@", *text);

	if (signed_form ? !parse_duration(text + 1, &bound.time) : !parse_date(text, &bound.time))
		cli_fail(CLI_TROUBLE,
			 "--%s takes a time such as '2030-01-31 14:05', +30s (into the recording), "
			 "-5m (ago) or @1900000000 (Unix time), not '%s'",
			 option, text);
	return bound;
}

struct time_bound time_bound_settle(struct time_bound bound)
{
	return bound.from_now
		       ? (struct time_bound){ .time = clock_now(CLOCK_REALTIME) - bound.time }
		       : bound;
}

int64_t time_bound_in_recording(struct time_bound bound, int64_t started)
{
	int64_t time = bound.time;

	if (bound.from_start && __builtin_add_overflow(bound.time, started, &time))
		return INT64_MAX;
	return time;
}

const char *time_format(int64_t time)
{
	time_t seconds = (time_t)(time / SECOND);
	char text[64] = "";
	struct tm date;

	if (localtime_r(&seconds, &date))
		strftime(text, sizeof(text), "%Y-%m-%d %H:%M:%S %z", &date);
	return pool_text(text);
}
