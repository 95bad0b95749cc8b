/*
 * Three functions that take 50, 30 and 20 in 100 steps, on counters that are modelled.
 *
 * Each function gives each counter a rate of its own, which test_rigs.py knows.
 */
#include "machine.h"
#include "set.h"

#define NOINLINE __attribute__((noinline))

static const struct pmudb_record_set set = PMUDB_RECORD_SET(PMUDB_SET_RIG);
static const uint32_t rates[3][PMUDB_RECORD_MAX_COUNTS] = RATES;
static volatile uint32_t steps[3];
static struct pmudb_recorder recorder;

/* All are about to wrap at the start. */
static uint32_t model(unsigned number)
{
	uint32_t value = (uint32_t)-1000;

	for (unsigned i = 0; i < 3; i++)
		value += steps[i] * rates[i][number];
	return value;
}

static uint64_t read_model(void *context, unsigned number)
{
	(void)context;
	return model(number) | (set.shared_counter && !number ? (uint64_t)model(1) << 32 : 0);
}

static void write_nothing(void *context, unsigned number, uint32_t value)
{
	(void)context, (void)number, (void)value;
}

static uintptr_t buffer[PMUDB_RECORD_WORDS(TICKS, PMUDB_SET_RIG_EVENT_COUNT + 2 * CLOCKS)];
static struct pmudb_region regions[] = { { .name = "first" }, { .name = "rest" } };
static const struct pmudb_record_config config = {
	.set = &set,
	.io = { write_nothing, read_model, NULL },
	.write = write_serial,
	.buffer = buffer,
	.buffer_words = sizeof(buffer) / sizeof(*buffer),
	.regions = regions,
	.region_count = 2,
	.cycles = CLOCKS,
	.nanoseconds = CLOCKS,
};

void tick(uintptr_t pc, uintptr_t return_address)
{
	pmudb_record_tick(&recorder, pc, return_address);
}

NOINLINE void fifty(void)
{
	for (uint32_t i = 0; i < 50 * STEPS; i++)
		steps[0]++;
}

NOINLINE void thirty(void)
{
	for (uint32_t i = 0; i < 30 * STEPS; i++)
		steps[1]++;
}

/* It works after its call, when the return address is stale. */
NOINLINE void twenty(void)
{
	thirty();
	for (uint32_t i = 0; i < 20 * STEPS; i++)
		steps[2]++;
}

int main(void)
{
	if (pmudb_record_start(&recorder, &config) != PMUDB_OK)
		return 1;
	start_ticks();
	for (int round = 0; round < 2; round++) {
		pmudb_record_begin(&recorder, &regions[0]);
		fifty();
		pmudb_record_end(&recorder, &regions[0]);
		pmudb_record_begin(&recorder, &regions[1]);
		twenty();
		pmudb_record_end(&recorder, &regions[1]);
		pmudb_record_drain(&recorder);
	}
	pmudb_record_stop(&recorder);
	pmudb_record_drain(&recorder);
	return 0;
}
