/* One table gives a program its parser and its --help. */
#ifndef BASE_CLI_OPTIONS_H
#define BASE_CLI_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

#include "vector.h"

struct cli_option;

/* Act on @option. @argument is "" where it has none. A mistake ends the program. */
typedef void cli_take(const struct cli_option *option, const char *argument);

struct cli_option {
	const char *name;     /* NULL ends a table. */
	char letter;	      /* Or 0. */
	const char *argument; /* Its name in the help, in brackets if it is optional; or NULL. */
	const char *help;     /* May have several lines. NULL hides another name for an option. */
	cli_take *take;
	void *target;
	uint64_t lowest; /* For cli_take_number(). */
	uint64_t highest;
};

cli_take cli_take_flag;	  /* The target is a bool. */
cli_take cli_take_text;	  /* A const char *. */
cli_take cli_take_texts;  /* A struct strings on the heap, for an option that is repeated. */
cli_take cli_take_number; /* A uint64_t. */

/* Rows of a table. The conditionals make the compiler check the type of the target. */
/* clang-format off */
#define CLI_OPTION(name, letter, argument, help, take, target) \
	{ name, letter, argument, help, take, target, 0, 0 }
#define CLI_FLAG(name, letter, help, target) \
	CLI_OPTION(name, letter, NULL, help, cli_take_flag, 1 ? (target) : (bool *)0)
#define CLI_TEXT(name, letter, argument, help, target) \
	CLI_OPTION(name, letter, argument, help, cli_take_text, 1 ? (target) : (const char **)0)
#define CLI_TEXTS(name, letter, argument, help, target) \
	CLI_OPTION(name, letter, argument, help, cli_take_texts, \
		   1 ? (target) : (struct strings *)0)
#define CLI_NUMBER(name, letter, argument, help, target, lowest, highest) \
	{ name, letter, argument, help, cli_take_number, 1 ? (target) : (uint64_t *)0, \
	  lowest, highest }
/* clang-format on */

#define CLI_MAX_TABLES 4

struct cli_syntax {
	const char *usage; /* The lines above the options in the help. */
	const struct cli_option *tables[CLI_MAX_TABLES];
	const char *epilogue; /* The lines below them, or NULL. */
	bool has_command;     /* Options end at the first operand, since the rest is a command's. */
};

/*
 * Take the options in @argv, and return the operands, which end in NULL. -h, --help, -V and
 * --version print and exit, unless a table has its own use for that letter.
 */
char **cli_parse(const struct cli_syntax *syntax, int argc, char **argv);

#endif
