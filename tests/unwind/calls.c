/*
 * A program whose possible calls are known: known_calls.py lists them. Its functions are short, so
 * that many samples fall in prologues and epilogues. Usage: calls MILLISECONDS DEPTH
 */
#include <alloca.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>

#ifdef __clang__
#define OWN __attribute__((noinline))
#else
#define OWN __attribute__((noipa))
#endif

enum { REPEATS = 2000, LARGE = 40000 };

/* Using each result after its call keeps compilers from making the call a jump. */
volatile unsigned sink;
unsigned depth;

OWN unsigned leaf(unsigned n)
{
	unsigned x = sink;

	while (n--)
		x = x * x + n;
	return x;
}

OWN unsigned leaf_with_frame(unsigned n)
{
	volatile unsigned cells[80];

	for (unsigned i = 0; i < 4; i++)
		cells[(n + i) % 80] = i;
	return cells[n % 80];
}

OWN void shrink_wrapped(unsigned n)
{
	if (__builtin_expect(n & 1, 1))
		return;
	sink += leaf(n & 3) + n;
}

OWN void many_registers(unsigned n)
{
	unsigned a = sink, b = sink, c = sink, d = sink, e = sink, f = sink, g = sink, h = sink;
	unsigned i = sink, j = sink, k = sink;

	sink += leaf_with_frame(n);
	sink += (((a ^ sink) * b + c) * d + e) * f + (((g ^ sink) * h + i) * j + k) * n;
}

OWN void touch(char *bytes, unsigned size)
{
	/* The kernel's copy ends at a page that was never written. */
	for (unsigned i = 0; i < size; i += 2048)
		bytes[i] = (char)leaf(2);
}

OWN void with_alloca(unsigned n)
{
	char *bytes = alloca(n % 200 + 1);

	touch(bytes, n % 200 + 1);
	many_registers(n);
	sink += (unsigned)bytes[0];
}

OWN void aligned_frame(unsigned n)
{
	_Alignas(64) char bytes[64];
	char more[n % 50 + 1];

	touch(bytes, 1);
	touch(more, 1);
	sink += (unsigned)(bytes[0] + more[0]);
}

OWN void large_frame(void)
{
	char bytes[LARGE];

	touch(bytes, LARGE);
	sink += (unsigned)bytes[0];
}

OWN unsigned jumps_away(unsigned n)
{
	return leaf(leaf_with_frame(n) & 3);
}

OWN void switches(unsigned n)
{
	switch (n % 7) {
	case 0:
		sink += leaf(1);
		break;
	case 1:
		sink ^= leaf_with_frame(n);
		break;
	case 2:
		sink *= n;
		break;
	case 3:
		sink -= leaf(3);
		break;
	case 4:
		sink |= n;
		break;
	case 5:
		sink >>= 1;
		break;
	default:
		sink++;
	}
}

OWN double floating(double x)
{
	return x * leaf(2) + 1;
}

OWN int compare(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

OWN void sorts(void)
{
	static int values[600];

	for (int i = 0; i < 600; i++)
		values[i] = i * 7919 % 1009;
	qsort(values, 600, sizeof(*values), compare);
	sink += (unsigned)values[0];
}

OWN void uses_library(void)
{
	static char text[16] = "12345";
	static unsigned calls;
	struct timespec now;

	/* Seldom, or QEMU's MIPS takes nine samples in ten while it reads the clock. */
	if (calls++ % 64 == 0)
		clock_gettime(CLOCK_MONOTONIC, &now);
	for (unsigned i = 0; i < 8; i++)
		sink += (unsigned)strlen(text + (sink & 3));
	sink += (unsigned)strtol(text, NULL, 10);
}

OWN void recurse(void)
{
	static unsigned level;

	if (++level < depth)
		recurse();
	else
		sink += leaf(10000);
	level--;
}

OWN void handler(int number)
{
	sink += leaf(5000 + (unsigned)number);
}

OWN void informed_handler(int number, siginfo_t *info, void *context)
{
	(void)info;
	(void)context;
	sink += leaf(5000 + (unsigned)number);
}

OWN void raises(void)
{
	sink += (unsigned)raise(SIGUSR1);
}

OWN void short_calls(void)
{
	for (unsigned i = 0; i < REPEATS; i++) {
		shrink_wrapped(i);
		with_alloca(i);
		aligned_frame(i);
		switches(i);
		sink += jumps_away(i);
		if (i % 8 == 0)
			large_frame();
		if (i % 16 == 0)
			uses_library();
		if (i % 32 == 0)
			sink += floating(i) > 2;
	}
}

/* Signals come at any instruction, but not in the recursion, which fills a copy by itself. */
OWN void work(clock_t until)
{
	sigset_t alarm;

	sigemptyset(&alarm);
	sigaddset(&alarm, SIGALRM);
	while (clock() < until) {
		pthread_sigmask(SIG_UNBLOCK, &alarm, NULL);
		short_calls();
		sorts();
		raises();
		pthread_sigmask(SIG_BLOCK, &alarm, NULL);
		recurse();
	}
	sink++;
}

OWN void *thread(void *until)
{
	sigset_t none;

	sigemptyset(&none);
	pthread_sigmask(SIG_SETMASK, &none, NULL);
	work(*(clock_t *)until);
	return NULL;
}

OWN _Noreturn void never_returns(clock_t until)
{
	pthread_t other;
	sigset_t all;

	work(until - (until - clock()) / 3);
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, NULL);
	exit(pthread_create(&other, NULL, thread, &until) || pthread_join(other, NULL));
}

int main(int argc, char **argv)
{
	const struct sigaction plain = { .sa_handler = handler };
	const struct sigaction informed = { .sa_sigaction = informed_handler,
					    .sa_flags = SA_SIGINFO };
	const struct itimerval often = { { 0, 5000 }, { 0, 5000 } };

	if (argc != 3)
		return 2;
	depth = (unsigned)strtoul(argv[2], NULL, 10);
	sigaction(SIGUSR1, &plain, NULL);
	sigaction(SIGALRM, &informed, NULL);
	setitimer(ITIMER_REAL, &often, NULL);
	never_returns(clock() + strtol(argv[1], NULL, 10) * (CLOCKS_PER_SEC / 1000));
}
