#include "counters.h"

#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

struct counter *counters_add(struct counters *counters, const struct counter *counter)
{
	return memcpy(VECTOR_ADD(HEAP, *counters), counter, sizeof(*counter));
}

struct counter *counters_add_selected(struct counters *counters, const struct selection *selection,
				      size_t number)
{
	const struct selected_event *event = &selection->events[number];
	struct counter counter = { event->name, event->attr, number, event->follows, event->cores };

	counter.attr.read_format = COUNTER_READ_FORMAT;
	return counters_add(counters, &counter);
}

void counters_switch(const struct counters *counters, size_t first, size_t end, bool on)
{
	for (size_t place = 0; place < counters->cpus.count; place++)
		for (size_t i = first; i < end; i++)
			if (!counters->items[i].follows && counters_fd(counters, place, i) >= 0)
				ioctl(counters_fd(counters, place, i),
				      on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}

struct reading counters_read_place(const struct counters *counters, size_t place, size_t index)
{
	const struct open_counter *opened =
		&counters->opened.items[place * counters->count + index];
	struct reading now = { 0 };

	return opened->fd >= 0 && read(opened->fd, &now, sizeof(now)) > 0 ? now : opened->last;
}

struct reading counters_read(const struct counters *counters, size_t index)
{
	struct reading total = { 0 };

	for (size_t place = 0; place < counters->cpus.count; place++)
		reading_add(&total, counters_read_place(counters, place, index));
	return total;
}

void reading_add(struct reading *sum, struct reading part)
{
	sum->count += part.count;
	sum->enabled += part.enabled;
	sum->running += part.running;
	sum->lost += part.lost;
}

static uint64_t growth(uint64_t now, uint64_t before)
{
	return now > before ? now - before : 0;
}

struct reading reading_since(struct reading now, struct reading before)
{
	return (struct reading){ growth(now.count, before.count),
				 growth(now.enabled, before.enabled),
				 growth(now.running, before.running),
				 growth(now.lost, before.lost) };
}
