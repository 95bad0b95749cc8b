/* Firmware that counts one set of events. The build has checked the set and written hot.h. */
#include <stdio.h>

#include "hot.h"

/* On a board, this would write the PMU's control register. */
static void write_control(unsigned number, unsigned long long value)
{
	printf("control %u = %#llx\n", number, value);
}

int main(void)
{
	static const unsigned numbers[] = PMUDB_SET_HOT_REGISTER_NUMBERS;
	static const unsigned long long values[] = PMUDB_SET_HOT_REGISTER_VALUES;

	for (int i = 0; i < PMUDB_SET_HOT_REGISTER_COUNT; i++)
		write_control(numbers[i], values[i]);
	return 0;
}
