/*
 * A JIT compiler that writes its map last. Each argument is a step: "1" and "2" put that loop in
 * the one place and run it, "3" maps the place anew and runs briefly, "-" says "ready" and waits
 * for a line, and any other word is a name for the place, which is added to the map.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { SIZE = 4096, ROUNDS = 100000 };

/* dec, jnz and ret, on a count in %edi or in %rdi. */
static const char loops[2][8] = { "\xff\xcf\x75\xfc\xc3", "\x48\xff\xcf\x75\xfb\xc3" };

static void run(char *code, const char *loop, clock_t time)
{
	memcpy(code, loop, sizeof(*loops));
	for (const clock_t end = clock() + time; clock() < end;)
		((void (*)(long))code)(ROUNDS);
}

static char *map_code(char *place)
{
	return mmap(place, SIZE, PROT_READ | PROT_WRITE | PROT_EXEC,
		    MAP_PRIVATE | MAP_ANONYMOUS | (place ? MAP_FIXED : 0), -1, 0);
}

/* The map is flushed too. */
static void pause_for_test(void)
{
	fflush(NULL);
	puts("ready");
	fflush(stdout);
	getchar();
}

int main(int argc, char **argv)
{
	char *code = map_code(NULL);
	FILE *map = NULL;
	char path[64];

	snprintf(path, sizeof(path), "/tmp/perf-%d.map", getpid());
	printf("%s ", path);
	for (int i = 1; i < argc; i++) {
		if (*argv[i] == '1' || *argv[i] == '2')
			run(code, loops[*argv[i] - '1'], 5 * CLOCKS_PER_SEC / 2);
		else if (*argv[i] == '3')
			run(map_code(code), loops[1], CLOCKS_PER_SEC / 20);
		else if (*argv[i] == '-')
			pause_for_test();
		else if ((map = map ? map : fopen(path, "w")))
			fprintf(map, "%p %x %s\n", (void *)code, SIZE, argv[i]);
	}
	return !map || fclose(map);
}
