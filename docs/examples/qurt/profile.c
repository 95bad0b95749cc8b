/*
 * Profiling under QuRT, with no tables. The set comes from:
 *
 *	pmudb-gen -c hexagon/v66 --set dsp=cycles_per_packet,ipc -o dsp.h EVENTS
 */
#include "profile.h"

#include "dsp.h"
#include "registers.h"

static const struct pmudb_record_set set = PMUDB_RECORD_SET(PMUDB_SET_DSP);
static uintptr_t buffer[PMUDB_RECORD_WORDS(256, PMUDB_SET_DSP_EVENT_COUNT + 1)];
static struct pmudb_region regions[] = {
	[PROFILE_FILTER] = { .name = "filter" },
	[PROFILE_TRANSFORM] = { .name = "transform" },
};
static struct pmudb_record_config config = {
	.set = &set,
	.io = { write_control, read_counter, NULL },
	.cycles = true,
	.buffer = buffer,
	.buffer_words = sizeof(buffer) / sizeof(*buffer),
	.regions = regions,
	.region_count = sizeof(regions) / sizeof(*regions),
};
static struct pmudb_recorder recorder;

enum pmudb_status profile_start(void (*write)(void *context, const void *bytes, size_t length))
{
	config.write = write;
	qurt_pmu_enable(1);
	return pmudb_record_start(&recorder, &config);
}

void profile_begin(enum profile_region region)
{
	pmudb_record_begin(&recorder, &regions[region]);
}

void profile_end(enum profile_region region)
{
	pmudb_record_end(&recorder, &regions[region]);
}

void profile_tick(uintptr_t pc, uintptr_t link_register)
{
	pmudb_record_tick(&recorder, pc, link_register);
}

void profile_drain(void)
{
	pmudb_record_drain(&recorder);
}

void profile_stop(void)
{
	pmudb_record_stop(&recorder);
	qurt_pmu_enable(0);
	pmudb_record_drain(&recorder);
}
