/* The two functions of a struct pmudb_io, for QuRT. */
#ifndef REGISTERS_H
#define REGISTERS_H

#include <pmudb/record.h>
#include <qurt.h>

static inline void write_control(void *context, unsigned number, uint32_t value)
{
	static const int ids[] = { [PMUDB_PMUEVTCFG] = QURT_PMUEVTCFG,
				   [PMUDB_PMUEVTCFG1] = QURT_PMUEVTCFG1,
				   [PMUDB_PMUCFG] = QURT_PMUCFG };

	(void)context;
	qurt_pmu_set(ids[number], value);
}

/* QuRT's ids for the counters have a gap in the middle. */
static inline uint64_t read_counter(void *context, unsigned number)
{
	(void)context;
	if (number == PMUDB_RECORD_CYCLES)
		return qurt_get_core_pcycles();
	return qurt_pmu_get((int)(number < 4 ? QURT_PMUCNT0 + number : QURT_PMUCNT4 + number - 4));
}

#endif
