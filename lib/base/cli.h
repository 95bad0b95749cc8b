/* What every program shares: its exit statuses and its messages. */
#ifndef BASE_CLI_H
#define BASE_CLI_H

#include <stddef.h>
#include <stdint.h>

enum cli_status {
	CLI_YES = 0,
	CLI_NO = 1,	/* An unknown event, a set that does not fit, errors found. */
	CLI_TROUBLE = 2 /* Bad usage or failed I/O. */
};

/* Report trouble as a plain "no" from here on, as oprofile's programs do. */
void cli_use_one_failure_status(void);

_Noreturn void cli_exit(int status);

/* Print "PROGRAM: message" and a newline on standard error, made printable. */
__attribute__((format(printf, 1, 2))) void cli_message(const char *format, ...);

/* The same, then exit with @status. */
__attribute__((format(printf, 2, 3))) _Noreturn void cli_fail(int status, const char *format, ...);

/* Point to --help and exit, after getopt has said what is wrong. */
_Noreturn void cli_bad_usage(void);

/* Print the program's name and version. */
void cli_print_version(void);

/* Write standard output in large pieces, unless it is a terminal. Call it first. */
void cli_buffer_output(void);

/* Flush standard output, and return @status or, if output was lost, CLI_TROUBLE. */
int cli_finish(int status);

/* The decimal value of @text, given for @option; exits unless it lies in the range. */
uint64_t cli_number(const char *option, const char *text, uint64_t lowest, uint64_t highest);

#endif
