/* Spends its time in the kernel, under frames that only a frame pointer describes at -O0. */
#include <time.h>
#include <unistd.h>

void inner(void)
{
	for (int i = 0; i < 100; i++)
		getppid();
}

void outer(void)
{
	inner();
}

int main(void)
{
	while (clock() < CLOCKS_PER_SEC / 2)
		outer();
	return 0;
}
