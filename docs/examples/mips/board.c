/* The counters and timer of a MIPS32 core, and a Malta's serial port. */
#include "board.h"

/* The select of a coprocessor 0 register is part of the instruction. */
#define READ(name, select, value)  __asm__ volatile("mfc0 %0, $" #name ", " #select : "=r"(value))
#define WRITE(name, select, value) __asm__ volatile("mtc0 %0, $" #name ", " #select : : "r"(value))

void write_control(void *context, unsigned number, uint32_t value)
{
	(void)context;
	if (number == 0)
		WRITE(25, 0, value);
	else if (number == 1)
		WRITE(25, 2, value);
	else if (number == 2)
		WRITE(25, 4, value);
	else
		WRITE(25, 6, value);
}

uint64_t read_counter(void *context, unsigned number)
{
	uint32_t value;

	(void)context;
	if (number == 0)
		READ(25, 1, value);
	else if (number == 1)
		READ(25, 3, value);
	else if (number == 2)
		READ(25, 5, value);
	else
		READ(25, 7, value);
	return value;
}

void write_serial(void *context, const void *bytes, size_t length)
{
	enum { DATA = 0, STATUS = 5, HAS_ROOM = 0x20 };
	volatile uint8_t *port = (volatile uint8_t *)0xb80003f8;

	(void)context;
	for (size_t i = 0; i < length; i++) {
		while (!(port[STATUS] & HAS_ROOM))
			;
		port[DATA] = ((const uint8_t *)bytes)[i];
	}
}

uint32_t timer_now(void)
{
	uint32_t count;

	READ(9, 0, count);
	return count;
}

void timer_set(uint32_t delay)
{
	WRITE(11, 0, timer_now() + delay);
}

void timer_enable(void)
{
	WRITE(12, 0, 0x8001);
}
