/* Counting by polling: differences modulo 2^32 add up to 64-bit totals. */
#include <pmudb/poll.h>

#include "bits.h"

static uint32_t read_counter(const struct pmudb_poller *poller, unsigned counter)
{
	const struct pmudb_io *io = &poller->io;

	if (!poller->shared_register)
		return (uint32_t)io->read_counter(io->context, counter);

	uint64_t both = io->read_counter(io->context, 0);

	return (uint32_t)(counter ? both >> 32 : both);
}

static bool is_chained(const struct pmudb_poller *poller, size_t event)
{
	return poller->counters[event] & (poller->counters[event] - 1);
}

static uint64_t read_event(const struct pmudb_poller *poller, size_t event)
{
	unsigned counter = lowest_bit(poller->counters[event]);

	if (!is_chained(poller, event))
		return read_counter(poller, counter);

	/* The low half may wrap between two reads; then the high half has changed. */
	uint32_t high = read_counter(poller, counter + 1);

	for (;;) {
		uint32_t low = read_counter(poller, counter);
		uint32_t again = read_counter(poller, counter + 1);

		if (again == high)
			return (uint64_t)high << 32 | low;
		high = again;
	}
}

enum pmudb_status pmudb_poll_start(struct pmudb_poller *poller, const struct pmudb_cpu *cpu,
				   const struct pmudb_run *run, const struct pmudb_io *io)
{
	/* A run that has registers uses only the first eight counters. */
	if (!pmudb_has(cpu, PMUDB_HAS_POLLING) || !run->register_count)
		return PMUDB_ERR_UNSUPPORTED;

	*poller = (struct pmudb_poller){
		.count = (uint8_t)run->count,
		.shared_register = pmudb_has(cpu, PMUDB_HAS_SHARED_COUNTER),
		.io = *io,
	};
	/* Backwards, so that Hexagon's PMUCFG comes before the writes that clear the counters. */
	for (size_t i = run->register_count; i--;) {
		const struct pmudb_register *control = &run->registers[i];

		io->write_control(io->context, control->number, (uint32_t)control->value);
		poller->controls |= (uint8_t)(1U << control->number);
	}
	for (size_t i = 0; i < poller->count; i++) {
		poller->counters[i] = (uint8_t)run->placements[i].counters;
		poller->previous[i] = read_event(poller, i);
	}
	return PMUDB_OK;
}

void pmudb_poll(struct pmudb_poller *poller)
{
	for (size_t i = 0; i < poller->count; i++) {
		uint64_t now = read_event(poller, i);
		uint64_t gain = now - poller->previous[i];

		poller->totals[i] += is_chained(poller, i) ? gain : (uint32_t)gain;
		poller->previous[i] = now;
	}
}

void pmudb_poll_stop(struct pmudb_poller *poller)
{
	pmudb_poll(poller);
	for (unsigned left = poller->controls; left; left &= left - 1)
		poller->io.write_control(poller->io.context, lowest_bit(left), 0);
	poller->count = 0;
	poller->controls = 0;
}
