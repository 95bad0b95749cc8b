/* Programs to profile, one for each first argument. Times are CPU time, so load does not matter. */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* A second build gives this function another name. */
#ifndef SPIN
#define SPIN spin
#endif

enum { STEADY_DEPTH = 18, CHILD_MILLISECONDS = 20, CHUNK = 500000, CODE_SIZE = 4096 };

static volatile unsigned long sink;

static int64_t now(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return time.tv_sec * INT64_C(1000000) + time.tv_nsec / 1000;
}

static int64_t cpu_time_after(long milliseconds)
{
	return now(CLOCK_THREAD_CPUTIME_ID) + milliseconds * 1000;
}

/* The bodies differ by @step, or the compiler would merge them. */
#define BURNER(name, step)                                     \
	__attribute__((noinline)) void name(long milliseconds) \
	{                                                      \
		int64_t end = cpu_time_after(milliseconds);    \
                                                               \
		while (now(CLOCK_THREAD_CPUTIME_ID) < end)     \
			for (int i = 0; i < CHUNK; i++)        \
				sink += (step);                \
	}

BURNER(SPIN, 1)
BURNER(half, 2)
BURNER(three_tenths, 3)
BURNER(fifth, 4)

static void split(long milliseconds)
{
	half(milliseconds / 2);
	three_tenths(milliseconds * 3 / 10);
	fifth(milliseconds / 5);
}

/* Say that we are ready, and wait for a line. */
static void pause_for_test(void)
{
	puts("ready");
	fflush(stdout);
	getchar();
}

static void wait_then_spin(long milliseconds)
{
	pause_for_test();
	SPIN(milliseconds);
}

static void spin_wait_spin(long milliseconds)
{
	SPIN(milliseconds);
	wait_then_spin(milliseconds);
}

static void *outlive_main(void *milliseconds)
{
	wait_then_spin(*(long *)milliseconds);
	return NULL;
}

static void end_main_thread(long milliseconds)
{
	static long kept;
	pthread_t worker;

	kept = milliseconds;
	pthread_create(&worker, NULL, outlive_main, &kept);
	pthread_exit(NULL);
}

static void flood_with_mappings(long count)
{
	char *page = mmap(NULL, CODE_SIZE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	while (count--) {
		mprotect(page, CODE_SIZE, PROT_READ | PROT_EXEC);
		mprotect(page, CODE_SIZE, PROT_READ);
	}
}

static void children(long count)
{
	while (count--) {
		if (fork() == 0) {
			SPIN(CHILD_MILLISECONDS);
			_exit(0);
		}
		wait(NULL);
	}
}

static pthread_barrier_t attached;

static void *second_thread(void *milliseconds)
{
	prctl(PR_SET_NAME, "second");
	pthread_barrier_wait(&attached);
	three_tenths(*(long *)milliseconds);
	return NULL;
}

static void *third_thread(void *milliseconds)
{
	prctl(PR_SET_NAME, "third");
	fifth(*(long *)milliseconds);
	return NULL;
}

static void threads(long milliseconds)
{
	pthread_t second;
	pthread_t third;

	pthread_barrier_init(&attached, NULL, 2);
	pthread_create(&second, NULL, second_thread, &milliseconds);
	pause_for_test();
	pthread_barrier_wait(&attached);
	pthread_create(&third, NULL, third_thread, &milliseconds);
	half(milliseconds);
	pthread_join(second, NULL);
	pthread_join(third, NULL);
}

__attribute__((noinline)) void descend(int depth, long milliseconds)
{
	if (depth)
		descend(depth - 1, milliseconds);
	else
		SPIN(milliseconds);
	sink++;
}

static void *deep_thread(void *milliseconds)
{
	descend(STEADY_DEPTH - 1, *(long *)milliseconds);
	return NULL;
}

static void deep(long milliseconds)
{
	descend(999, milliseconds);
}

static void steady(long milliseconds)
{
	pthread_t other;

	pthread_create(&other, NULL, deep_thread, &milliseconds);
	deep_thread(&milliseconds);
	pthread_join(other, NULL);
}

static void ask_the_time(long milliseconds)
{
	for (int64_t end = cpu_time_after(milliseconds); now(CLOCK_THREAD_CPUTIME_ID) < end;)
		for (int i = 0; i < CHUNK; i++)
			now(CLOCK_MONOTONIC_COARSE);
}

static void touch_pages(long count)
{
	size_t page = (size_t)sysconf(_SC_PAGESIZE);
	size_t size = (size_t)count * page;
	char *memory = mmap(NULL, size, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	madvise(memory, size, MADV_NOHUGEPAGE);
	for (size_t at = 0; at < size; at += page)
		memory[at] = 1;
}

/* It refers to nothing outside itself, so a copy runs anywhere. */
__attribute__((section("movable"), noinline)) void count_down(void)
{
	for (volatile int left = CHUNK; left;)
		left--;
}

extern const char movable_start[] __asm__("__start_movable");
extern const char movable_end[] __asm__("__stop_movable");

/* Print the address of some generated code, wait for the test to write a map, and run it. */
static void generated(long milliseconds)
{
	char *code = mmap(NULL, CODE_SIZE, PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	memcpy(code, movable_start, (uintptr_t)movable_end - (uintptr_t)movable_start);
	__builtin___clear_cache(code, code + CODE_SIZE);
	printf("%d %p ", getpid(), (void *)code);
	pause_for_test();
	for (int64_t end = cpu_time_after(milliseconds); now(CLOCK_THREAD_CPUTIME_ID) < end;)
		((void (*)(void))code)();
}

static const struct {
	const char *name;
	void (*run)(long amount);
} modes[] = {
	{ "spin", SPIN },
	{ "split", split },
	{ "wait", wait_then_spin },
	{ "threads", threads },
	{ "steady", steady },
	{ "children", children },
	{ "vdso", ask_the_time },
	{ "pages", touch_pages },
	{ "jit", generated },
	{ "deep", deep },
	{ "again", spin_wait_spin },
	{ "headless", end_main_thread },
	{ "flood", flood_with_mappings },
};

/* Usage: workload MODE AMOUNT [PROGRAM TO EXEC AFTERWARDS...] */
int main(int argc, char **argv)
{
	for (size_t i = 0; argc > 2 && i < sizeof(modes) / sizeof(*modes); i++) {
		if (strcmp(argv[1], modes[i].name) == 0) {
			modes[i].run(strtol(argv[2], NULL, 10));
			return argc > 3 ? execv(argv[3], argv + 3) : 0;
		}
	}
	return 2;
}
