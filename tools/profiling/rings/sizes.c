#include "sizes.h"

#include <unistd.h>

#include "collector.h"
#include "measure/clock.h"
#include "unwind/request.h"

enum {
	PLAIN_RING = 512 << 10,
	/* A copy of the stack takes its full room in the ring, however little of it is filled. */
	LARGEST_RING = 16 << 20,
	RING_MILLISECONDS = 60,
	LARGE_RING = 4 << 20, /* From here on, half that time will do. */
	FEWEST_STACKS_IN_RING = 16,
	SMALLEST_STACK_COPY = 4096,
	MEMORY_PER_RING_BYTE = 32,
	ASSUMED_RATE = 2000, /* Samples a second, of an event that is not a clock. */
};

/* What one busy CPU writes into its ring in a second, with copies of @stack_size. */
static uint64_t stack_bytes_per_second(const struct selection *selection, uint32_t stack_size)
{
	uint64_t rate = 0;

	for (size_t i = 0; i < selection->count; i++) {
		const struct selected_event *event = &selection->events[i];

		rate += event->attr.freq		 ? event->attr.sample_freq
			: selected_event_is_clock(event) ? SECOND / event->attr.sample_period + 1
							 : ASSUMED_RATE;
	}
	return rate * stack_size;
}

size_t sizes_choose_ring(const struct selection *selection, size_t cpu_count, bool call_graph)
{
	const uint64_t memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
	const uint64_t wanted =
		stack_bytes_per_second(selection, UNWIND_STACK_SIZE) * RING_MILLISECONDS / 1000;
	size_t size = PLAIN_RING;

	while (call_graph && size < LARGEST_RING &&
	       2 * size * cpu_count <= memory / MEMORY_PER_RING_BYTE &&
	       (size < (size < LARGE_RING ? wanted : wanted / 2) ||
		size / FEWEST_STACKS_IN_RING < UNWIND_STACK_SIZE))
		size *= 2;
	return size;
}

uint32_t sizes_choose_stack(size_t ring_size)
{
	struct perf_event_attr attr = collector_dummy_event();
	const size_t share = ring_size / FEWEST_STACKS_IN_RING;

	if (share < SMALLEST_STACK_COPY)
		return 0;
	unwind_request(&attr, share < UNWIND_STACK_SIZE ? (uint32_t)share : UNWIND_STACK_SIZE);
	return perf_probe(&attr) ? 0 : attr.sample_stack_user;
}

int64_t sizes_time_to_fill(const struct selection *selection, size_t ring_size, uint32_t stack_size)
{
	const uint64_t flow = stack_bytes_per_second(selection, stack_size);

	return flow ? (int64_t)((uint64_t)ring_size * SECOND / flow) : NEVER;
}
