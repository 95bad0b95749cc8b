/* The main thread ends. The other says "ready", waits for a line, and spins for 200 ms. */
#include <pthread.h>
#include <stdio.h>
#include <time.h>

static pthread_t first;

static void *work(void *unused)
{
	pthread_join(first, NULL);
	puts("ready");
	fflush(stdout);
	getchar();
	for (clock_t end = clock() + CLOCKS_PER_SEC / 5; clock() < end;)
		;
	return unused;
}

int main(void)
{
	pthread_t other;

	first = pthread_self();
	pthread_create(&other, NULL, work, NULL);
	pthread_exit(NULL);
}
