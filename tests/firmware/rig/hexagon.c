/* A bare Hexagon under qemu-user, where a signal stands in for the interrupt. */
#include "machine.h"

enum { WRITE = 64, EXIT_GROUP = 94, SETITIMER = 103, RT_SIGACTION = 134 };
enum { ALARM = 14, WITH_CONTEXT = 4, RESTART = 0x10000000 };
enum { CONTEXT_R31 = 37, CONTEXT_PC = 48 };

int main(void);

/* The arguments arrive in r0 to r4, and the kernel wants the number in r6. */
long system_call(long first, const void *second, size_t third, long fourth, long number);
__asm__(".text\n"
	".p2align 2\n"
	".type system_call, @function\n"
	"system_call: r6 = r4\n"
	"trap0(#1)\n"
	"jumpr r31\n"
	".size system_call, . - system_call\n");

void write_serial(void *context, const void *bytes, size_t length)
{
	(void)context;
	system_call(1, bytes, length, 0, WRITE);
}

static void on_alarm(int signal, void *info, const uint32_t *context)
{
	(void)signal, (void)info;
	tick(context[CONTEXT_PC], context[CONTEXT_R31]);
}

/* By the wall clock, so that a loaded machine makes ticks denser, never sparser. */
void start_ticks(void)
{
	static const struct {
		void (*handler)(int signal, void *info, const uint32_t *context);
		uint32_t flags, mask[3];
	} action = { on_alarm, WITH_CONTEXT | RESTART, { 0 } };
	static const long every[] = { 0, 200, 0, 200 };

	system_call(ALARM, &action, 0, 8, RT_SIGACTION);
	system_call(0, every, 0, 0, SETITIMER);
}

void _start(void) // NOLINT(bugprone-reserved-identifier): the linker's name for the entry point.
{
	system_call(main(), NULL, 0, 0, EXIT_GROUP);
}
