/* Linked with --wrap: the date of a board that has no clock, and started in 1970. */
#include <time.h>

int real_clock(clockid_t clock, struct timespec *time) __asm__("__real_clock_gettime");
int early_clock(clockid_t clock, struct timespec *time) __asm__("__wrap_clock_gettime");

int early_clock(clockid_t clock, struct timespec *time)
{
	return real_clock(clock == CLOCK_REALTIME ? CLOCK_MONOTONIC : clock, time);
}
