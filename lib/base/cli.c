#include "cli.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "heap.h"
#include "printable.h"

static int trouble_status = CLI_TROUBLE;

void cli_use_one_failure_status(void)
{
	trouble_status = CLI_NO;
}

void cli_exit(int status)
{
	exit(status == CLI_TROUBLE ? trouble_status : status);
}

__attribute__((format(printf, 1, 0))) static void print_message(const char *format, va_list args)
{
	char *text = heap_format_list(format, args);
	char *rest = text;

	fflush(stdout);
	fprintf(stderr, "%s: ", program_invocation_short_name);
	for (const char *line; (line = strsep(&rest, "\n"));) {
		printable_write(stderr, line, strlen(line));
		fputc('\n', stderr);
	}
	free(text);
}

void cli_message(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	print_message(format, args);
	va_end(args);
}

void cli_fail(int status, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	print_message(format, args);
	va_end(args);
	cli_exit(status);
}

void cli_bad_usage(void)
{
	cli_fail(CLI_TROUBLE, "try '%s --help'", program_invocation_short_name);
}

void cli_print_version(void)
{
	printf("%s (pmudb) %s\n", program_invocation_short_name, PMUDB_VERSION);
}

void cli_buffer_output(void)
{
	static char buffer[1 << 15];

	if (!isatty(STDOUT_FILENO))
		setvbuf(stdout, buffer, _IOFBF, sizeof(buffer));
}

int cli_finish(int status)
{
	if (fflush(stdout) == 0 && !ferror(stdout))
		return status;

	/* A reader that has seen enough is no fault. */
	if (errno == EPIPE)
		return status;
	cli_message("cannot write the output: %s", strerror(errno));
	return trouble_status;
}

uint64_t cli_number(const char *option, const char *text, uint64_t lowest, uint64_t highest)
{
	char *end;

	errno = 0;
	uint64_t value = strtoull(text, &end, 10);

	if (*text < '0' || *text > '9' || *end || errno || value < lowest || value > highest)
		cli_fail(CLI_TROUBLE,
			 "%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'",
			 option, lowest, highest, text);
	return value;
}
