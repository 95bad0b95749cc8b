/* Runs the manual's QuRT example on a pretend PMU, where a packet takes three cycles. */
#include "../../embed/qurt/qurt.h"

#include "../../../docs/examples/qurt/profile.h"
#include "machine.h"

static unsigned packets;
static int enabled;

void qurt_pmu_set(int id, unsigned value)
{
	(void)id, (void)value;
}

unsigned qurt_pmu_get(int id)
{
	(void)id;
	return enabled ? packets : 0;
}

void qurt_pmu_enable(int enable)
{
	enabled = enable;
}

unsigned long long qurt_get_core_pcycles(void)
{
	return 3ULL * packets;
}

void tick(uintptr_t pc, uintptr_t return_address)
{
	profile_tick(pc, return_address);
}

int main(void)
{
	if (profile_start(write_serial) != PMUDB_OK)
		return 1;
	for (int block = 0; block < 10; block++) {
		profile_begin(PROFILE_FILTER);
		packets += 1000000000;
		profile_end(PROFILE_FILTER);
		profile_drain();
	}
	profile_stop();
	return 0;
}
