/* Ticks on the board of the manual's example. */
#include "../../../docs/examples/mips/board.h"
#include "machine.h"

#define TICK 5000

void on_timer(uintptr_t pc, uintptr_t return_address)
{
	tick(pc, return_address);
	timer_set(TICK);
}

void start_ticks(void)
{
	timer_set(TICK);
	timer_enable();
}
