/* Profiling bare MIPS code from the timer interrupt, to the serial port. */
#include <pmudb/record.h>

#include "board.h"
#include "hot.h"

#define TICK 100000 /* In steps of the Count register. */

static const struct pmudb_record_set set = PMUDB_RECORD_SET(PMUDB_SET_HOT);
static uintptr_t buffer[PMUDB_RECORD_WORDS(256, PMUDB_SET_HOT_EVENT_COUNT)];
static struct pmudb_region regions[] = { { .name = "frame" } };
static const struct pmudb_record_config config = {
	.set = &set,
	.io = { write_control, read_counter, NULL },
	.write = write_serial,
	.buffer = buffer,
	.buffer_words = sizeof(buffer) / sizeof(*buffer),
	.regions = regions,
	.region_count = 1,
};
static struct pmudb_recorder recorder;

void on_timer(uintptr_t pc, uintptr_t return_address)
{
	pmudb_record_tick(&recorder, pc, return_address);
	timer_set(TICK);
}

__attribute__((noinline)) static void draw_frame(void)
{
	for (volatile int pixel = 0; pixel < 1000000; pixel++)
		;
}

int main(void)
{
	if (pmudb_record_start(&recorder, &config) != PMUDB_OK)
		return 1;
	timer_set(TICK);
	timer_enable();
	for (int frame = 0; frame < 10; frame++) {
		pmudb_record_begin(&recorder, &regions[0]);
		draw_frame();
		pmudb_record_end(&recorder, &regions[0]);
		pmudb_record_drain(&recorder);
	}
	pmudb_record_stop(&recorder);
	pmudb_record_drain(&recorder);
	return 0;
}
