#include "live.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli.h"
#include "pool.h"

/* Lines are overwritten, as clearing them first would flicker; and they are cut, not wrapped. */
static void show(FILE *report, unsigned rows)
{
	char *line = NULL;
	size_t capacity = 0;

	fputs("\033[H\033[?7l", stdout);
	for (unsigned row = 1; getline(&line, &capacity, report) > 0; row++)
		if (row < rows)
			printf("\033[2K%s", line);
	fputs("\033[J\033[?7h", stdout);
	free(line);
}

void live_repeat(unsigned seconds)
{
	for (;; sleep(seconds)) {
		struct winsize size = { 0 };
		FILE *report = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row
				       ? tmpfile()
				       : NULL;
		pid_t child = fork();
		int status;

		if (child == 0 && report) {
			setenv("COLUMNS", pool_format("%u", size.ws_col), true);
			dup2(fileno(report), STDOUT_FILENO);
		}
		if (child == 0)
			return;
		if (child < 0 || waitpid(child, &status, 0) < 0)
			cli_fail(CLI_TROUBLE, "cannot start a report: %s", strerror(errno));

		/* A function that has no samples now may have some next time. */
		if (!WIFEXITED(status) || WEXITSTATUS(status) > CLI_NO)
			exit(CLI_TROUBLE);
		if (report) {
			rewind(report);
			show(report, size.ws_row);
			fclose(report);
		} else {
			putchar('\n');
		}
		if (fflush(stdout))
			exit(cli_finish(CLI_YES));
	}
}
