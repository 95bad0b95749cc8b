/* Times ticks of four real counter reads, and a known number of instructions beside them. */
#include "../../../docs/examples/mips/board.h"
#include "machine.h"
#include "set.h"

#define TURNS 1000

static const struct pmudb_record_set set = PMUDB_RECORD_SET(PMUDB_SET_RIG);
static uintptr_t buffer[PMUDB_RECORD_WORDS(TURNS, PMUDB_SET_RIG_EVENT_COUNT)];
static const struct pmudb_record_config config = {
	.set = &set,
	.io = { write_control, read_counter, NULL },
	.buffer = buffer,
	.buffer_words = sizeof(buffer) / sizeof(*buffer),
};
static struct pmudb_recorder recorder;

void on_timer(uintptr_t pc, uintptr_t return_address)
{
	(void)pc, (void)return_address;
}

int main(void)
{
	uint32_t times[3];

	if (pmudb_record_start(&recorder, &config) != PMUDB_OK)
		return 1;
	times[0] = timer_now();
	for (int i = 0; i < TURNS; i++)
		pmudb_record_tick(&recorder, 1, 2);
	times[1] = timer_now();
	for (int i = 0; i < TURNS; i++)
		__asm__ volatile(".rept 1000; nop; .endr");
	times[2] = timer_now();
	write_serial(NULL, times, sizeof(times));
	return 0;
}
