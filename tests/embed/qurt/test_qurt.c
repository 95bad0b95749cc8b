/* The manual's QuRT example, against a pretend PMU in which each event has a rate of its own. */
#include <qurt.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include "measure.h"

#include <cmocka.h>

#define STEPS	      40
#define RATE_PER_CODE 7000001U

static unsigned registers[QURT_PMUEVTCFG1 + 1];
static bool enabled;
static unsigned steps;

void qurt_pmu_set(int id, unsigned value)
{
	assert_true(id == QURT_PMUCFG || id == QURT_PMUEVTCFG || id == QURT_PMUEVTCFG1);
	registers[id] = value;
	/* Counters 4 to 7 keep whatever they held. */
	if (id == QURT_PMUEVTCFG)
		memset(&registers[QURT_PMUCNT0], 0, 4 * sizeof(*registers));
}

unsigned qurt_pmu_get(int id)
{
	assert_in_range(id, 0, QURT_PMUEVTCFG1);
	return registers[id];
}

void qurt_pmu_enable(int enable)
{
	enabled = enable;
}

unsigned long long qurt_get_core_pcycles(void)
{
	return steps;
}

static bool step(void)
{
	for (unsigned counter = 0; enabled && counter < 8; counter++) {
		unsigned bytes = registers[counter < 4 ? QURT_PMUEVTCFG : QURT_PMUEVTCFG1];
		unsigned code = (bytes >> 8 * (counter % 4) & 0xff) |
				(registers[QURT_PMUCFG] >> 2 * counter & 3) << 8;

		registers[counter < 4 ? counter : counter + 2] += code * RATE_PER_CODE;
	}
	return ++steps < STEPS;
}

static int leave_garbage(void **state)
{
	(void)state;
	memset(registers, 0xa5, sizeof(registers));
	steps = 0;
	return 0;
}

static void counts_eight_events_past_32_bits(void **state)
{
	const struct pmudb_cpu *cpu = pmudb_find_cpu(pmudb_tables(), "hexagon/v66");
	static const unsigned codes[] = { 0x3, 0x100, 0x4, 0x7, 0x101, 0x8, 0x21, 0x111 };
	const char *names[8];
	uint64_t totals[8];

	(void)state;
	for (unsigned i = 0; i < 8; i++)
		names[i] = pmudb_text(cpu, pmudb_find_code(cpu, codes[i], i)->name);
	assert_int_equal(measure(names, 8, step, totals), PMUDB_OK);
	for (unsigned i = 0; i < 8; i++)
		assert_int_equal(totals[i], (uint64_t)codes[i] * RATE_PER_CODE * STEPS);
	assert_false(enabled);
	assert_int_equal(registers[QURT_PMUEVTCFG] | registers[QURT_PMUEVTCFG1], 0);
}

static void refusals_touch_no_register(void **state)
{
	const char *names[9] = { "NO_SUCH_EVENT", "HVX_L2_STORE_ACCESS_UARCH" };
	uint64_t totals[9];

	(void)state;
	assert_int_equal(measure(names, 1, step, totals), PMUDB_ERR_UNKNOWN_EVENT);
	assert_int_equal(measure(names + 1, 1, step, totals), PMUDB_ERR_CONFLICT);
	assert_int_equal(measure(names, 9, step, totals), PMUDB_ERR_LIMIT);
	assert_int_equal(registers[QURT_PMUEVTCFG], 0xa5a5a5a5);
	assert_int_equal(steps, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup(counts_eight_events_past_32_bits, leave_garbage),
		cmocka_unit_test_setup(refusals_touch_no_register, leave_garbage),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
