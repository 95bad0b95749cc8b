#include "tally.h"

#include <math.h>

#define PRESENCE SIZE_MAX

static struct reading *reading_at(struct cpu_tally *tally, int cpu, size_t event)
{
	const size_t needed = (size_t)(cpu - ALL_CPUS + 1) * tally->event_count;

	while (tally->readings.count < needed)
		*VECTOR_ADD(HEAP, tally->readings) = (struct reading){ 0 };
	if (!number_list_has(&tally->cpus, cpu)) {
		*VECTOR_ADD(HEAP, tally->cpus) = cpu;
		VECTOR_SORT(tally->cpus, number_compare);
	}
	return &tally->readings.items[needed - tally->event_count + event];
}

static struct reading reading_of(const struct cpu_tally *tally, int cpu, size_t event)
{
	const size_t index = (size_t)(cpu - ALL_CPUS) * tally->event_count + event;

	return index < tally->readings.count ? tally->readings.items[index] : (struct reading){ 0 };
}

/*
 * A task's event for one CPU counts as enabled while the task runs on any other. This one never
 * waits for a counter, so its running time is what the others could have had there.
 */
void tally_add_presence(struct counters *counters)
{
	counters_add(counters, &(struct counter){ .name = "the events",
						  .attr = { .type = PERF_TYPE_SOFTWARE,
							    .config = PERF_COUNT_SW_DUMMY,
							    .read_format = COUNTER_READ_FORMAT,
							    .exclude_kernel = 1 },
						  .number = PRESENCE });
}

static void read_place(struct cpu_tally *tally, const struct counters *counters, size_t place)
{
	const int cpu = counters->cpus.items[place];
	uint64_t presence = 0;

	for (size_t i = 0; i < counters->count; i++) {
		const struct counter *counter = &counters->items[i];

		if (!counter_is_on(counter, cpu))
			continue;

		struct reading reading = counters_read_place(counters, place, i);

		if (counter->number == PRESENCE) {
			presence = reading.running;
			tally->times_are_rough = true;
			continue;
		}
		if (counter->attr.type == PERF_TYPE_SOFTWARE)
			reading.enabled = reading.running;
		else if (tally->times_are_rough)
			reading.enabled = presence > reading.running ? presence : reading.running;
		reading_add(reading_at(tally, cpu, counter->number), reading);
	}
}

void tally_read(struct cpu_tally *tally, const struct counters *counters)
{
	VECTOR_EACH(counter, *counters)
		for (size_t i = counter->number; i < tally->readings.count; i += tally->event_count)
			tally->readings.items[i] = (struct reading){ 0 };
	for (size_t place = 0; place < counters->cpus.count; place++)
		read_place(tally, counters, place);
}

void tally_merge(struct cpu_tally *sum, const struct cpu_tally *part, int sign)
{
	VECTOR_EACH(cpu, part->cpus) {
		for (size_t event = 0; event < part->event_count; event++) {
			struct reading *reading = reading_at(sum, *cpu, event);

			if (sign > 0)
				reading_add(reading, reading_of(part, *cpu, event));
			else
				*reading = reading_since(*reading, reading_of(part, *cpu, event));
		}
	}
	for (size_t i = 0; i < TIME_COUNT; i++)
		sum->times[i] += sign * part->times[i];
	sum->has_cpu_times |= part->has_cpu_times;
	sum->times_are_rough |= part->times_are_rough;
}

/* Each CPU is scaled by itself, since kinds of core differ in their rates and their counters. */
struct estimate tally_estimate(const struct cpu_tally *tally, size_t event, int cpu)
{
	struct estimate total = { 0 };
	struct reading *sum = &total.reading;
	uint64_t covered = 0;

	VECTOR_EACH(own, tally->cpus) {
		const struct reading part = reading_of(tally, *own, event);

		if (cpu != ALL_CPUS && cpu != *own)
			continue;
		reading_add(sum, part);
		if (part.running) {
			total.count += (long double)part.count * part.enabled / part.running;
			covered += part.enabled;
		}
	}
	if (tally->times_are_rough && sum->running >= sum->enabled - sum->enabled / 100)
		sum->enabled = sum->running;
	if (sum->running >= sum->enabled)
		total.count = sum->count;
	else
		total.count = covered ? total.count * sum->enabled / covered : NAN;
	return total;
}

void tally_free(struct cpu_tally *tally)
{
	free(tally->readings.items);
	free(tally->cpus.items);
	*tally = (struct cpu_tally){ .event_count = tally->event_count };
}
