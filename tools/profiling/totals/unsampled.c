#include "unsampled.h"

#include "measure/clock.h"

/* Less is no fault of short tasks: running ones are within a period, and timers come late. */
enum { NOISE_PERIODS = 2, NOISE_PERCENT = 2 };

static bool is_clock(const struct perf_event_attr *attr)
{
	return attr->type == PERF_TYPE_SOFTWARE && (attr->config == PERF_COUNT_SW_CPU_CLOCK ||
						    attr->config == PERF_COUNT_SW_TASK_CLOCK);
}

static double mean_period(const struct unsampled *unsampled, const struct perf_event_attr *attr)
{
	if (!attr->freq)
		return (double)attr->sample_period;
	if (unsampled->samples > 0)
		return unsampled->sampled / unsampled->samples;
	return is_clock(attr) && attr->sample_freq ? (double)SECOND / (double)attr->sample_freq : 0;
}

static double at_most(double amount, double limit)
{
	return amount < limit ? amount : limit;
}

uint64_t unsampled_take(struct unsampled *unsampled, const struct perf_event_attr *attr,
			const struct record_reading *reading, const struct unsampled_tasks *tasks)
{
	const double period = mean_period(unsampled, attr);
	const double count = (double)reading->count;

	/* An event on a whole CPU carries its period from one task to the next. */
	if (!attr->inherit)
		return 0;
	unsampled->owed += count - (double)reading->lost * period;

	/*
	 * A task ends at most a period short on each CPU. More is a timer that a virtual machine's
	 * host held up, or the mode that the user left out, which a clock counts all the same.
	 */
	const bool one_mode = is_clock(attr) && (attr->exclude_user || attr->exclude_kernel);
	const double most =
		(double)tasks->started * period * (one_mode ? 1 : tasks->highest_cpu + 1.0);

	if (!one_mode || !tasks->kernel_forbidden)
		unsampled->owed = at_most(unsampled->owed, most - unsampled->taken);

	const double owed = unsampled->owed;

	if (owed <= NOISE_PERIODS * period + count * NOISE_PERCENT / 100) {
		unsampled->owed = at_most(owed, NOISE_PERIODS * period);
		return 0;
	}
	unsampled->owed = 0;
	unsampled->taken += owed;
	return (uint64_t)at_most(owed, 0x1p63);
}
