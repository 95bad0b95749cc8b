#include "terminal.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "heap.h"
#include "pool.h"
#include "utf8.h"

static bool progress_shown;

void progress_show(const char *action, const char *path)
{
	if (!isatty(STDERR_FILENO))
		return;
	/* Short enough not to wrap, or it could not be erased. */
	fprintf(stderr, "\r%s %.40s\033[K", action, printable(basename(path)));
	progress_shown = true;
}

void progress_clear(void)
{
	if (progress_shown)
		fputs("\r\033[K", stderr);
	progress_shown = false;
}

/* C1 controls, U+0080 to U+009F, take two bytes. */
static bool is_control(const unsigned char *text)
{
	return (*text < ' ' && *text != '\t') || *text == 0x7f || (*text == 0xc2 && text[1] < 0xa0);
}

const char *printable(const char *text)
{
	char *marked = NULL;

	/* A control is made malformed, and repaired with the rest. */
	for (size_t i = 0; text[i]; i++) {
		if (!is_control((const unsigned char *)text + i))
			continue;
		marked = marked ? marked : heap_copy(text);
		marked[i] = '\xff';
	}

	char *repaired = utf8_repair(marked ? marked : text);

	free(marked);
	return repaired ? pool_take(repaired) : text;
}
