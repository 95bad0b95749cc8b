#include "progress.h"

#include <stdbool.h>
#include <unistd.h>

#include "path.h"
#include "printable.h"

static bool shown;

void progress_show(const char *action, const char *path)
{
	progress_clear();
	shown = isatty(STDERR_FILENO);

	/* Short enough not to wrap, or it could not be erased. */
	if (shown)
		printable_print(stderr, "%s %.40s", action, path_name(path));
}

void progress_clear(void)
{
	if (shown)
		fputs("\r\033[K", stderr);
	shown = false;
}
