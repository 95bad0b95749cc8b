/* Time in nanoseconds. */
#ifndef MEASURE_CLOCK_H
#define MEASURE_CLOCK_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#define MILLISECOND INT64_C(1000000)
#define SECOND	    INT64_C(1000000000)
#define NEVER	    INT64_MAX

static inline int64_t nanoseconds_of(struct timespec time)
{
	return time.tv_sec * SECOND + time.tv_nsec;
}

static inline int64_t clock_now(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return nanoseconds_of(time);
}

static inline int64_t earlier_of(int64_t a, int64_t b)
{
	return a < b ? a : b;
}

/* The time since 1970 at which @clock showed @time. */
static inline int64_t clock_to_wall(clockid_t clock, int64_t time)
{
	return time + (clock_now(CLOCK_REALTIME) - clock_now(clock));
}

/*
 * Whether a file's @stamp is later than the monotonic @time. It may seem to come from the future,
 * as on a board without a clock. Such a time was not written while we ran.
 */
static inline bool clock_stamp_is_since(struct timespec stamp, uint64_t time)
{
	const int64_t then = clock_to_wall(CLOCK_MONOTONIC, (int64_t)time);

	return nanoseconds_of(stamp) > then && nanoseconds_of(stamp) <= clock_now(CLOCK_REALTIME);
}

#endif
