#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

#include "cli.h"
#include "readers.h"

char *count_file_line(struct count_file *file)
{
	char *line = strsep(&file->rest, "\n");

	if (!line)
		return NULL;

	char *end = file->rest ? file->rest - 1 : line + strlen(line);

	while (end > line && isspace((unsigned char)end[-1]))
		*--end = '\0';
	file->line++;
	return line + strspn(line, " \t");
}

void count_file_fail(const struct count_file *file, const char *format, ...)
{
	char problem[400];
	va_list args;

	va_start(args, format);
	vsnprintf(problem, sizeof(problem), format, args);
	va_end(args);
	if (file->line)
		cli_fail(CLI_TROUBLE, "%s:%zu: %s", file->path, file->line, problem);
	cli_fail(CLI_TROUBLE, "%s: %s", file->path, problem);
}
