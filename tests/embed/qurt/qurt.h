/* The part of QuRT's interface that the example uses. */
#ifndef QURT_H
#define QURT_H

enum {
	QURT_PMUCNT0 = 0,
	QURT_PMUCFG = 4,
	QURT_PMUEVTCFG = 5,
	QURT_PMUCNT4 = 6,
	QURT_PMUEVTCFG1 = 10,
};

void qurt_pmu_set(int id, unsigned value);
unsigned qurt_pmu_get(int id);
void qurt_pmu_enable(int enable);
unsigned long long qurt_get_core_pcycles(void);

#endif
