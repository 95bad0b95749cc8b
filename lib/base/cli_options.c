#include "cli_options.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>

#include "cli.h"

#define HELP_COLUMN 26
#define FIRST_LONG  256 /* What getopt returns for the first option, by its long name. */

void cli_take_flag(const struct cli_option *option, const char *argument)
{
	(void)argument;
	*(bool *)option->target = true;
}

void cli_take_text(const struct cli_option *option, const char *argument)
{
	*(const char **)option->target = argument;
}

void cli_take_texts(const struct cli_option *option, const char *argument)
{
	*VECTOR_ADD(HEAP, ((struct strings *)option->target)->list) = argument;
}

void cli_take_number(const struct cli_option *option, const char *argument)
{
	char name[64];

	snprintf(name, sizeof(name), "--%s", option->name);
	*(uint64_t *)option->target = cli_number(name, argument, option->lowest, option->highest);
}

enum { MAX_OPTIONS = 64 };

struct option_list {
	const struct cli_syntax *syntax;
	struct cli_option options[MAX_OPTIONS];
	size_t count;
};

static void print_option(const struct cli_option *option)
{
	const char *argument = option->argument ? option->argument : "";
	int column = option->letter ? printf("  -%c, ", option->letter) : printf("      ");

	column += printf("--%s%s%s", option->name, *argument && *argument != '[' ? " " : "",
			 argument);
	for (const char *line = option->help; line; column = 0) {
		const char *end = strchrnul(line, '\n');

		printf("%*s%.*s\n", column < HELP_COLUMN - 2 ? HELP_COLUMN - column : 2, "",
		       (int)(end - line), line);
		line = *end ? end + 1 : NULL;
	}
}

static void show_help(const struct cli_option *option, const char *argument)
{
	const struct option_list *list = option->target;

	(void)argument;
	printf("%s\n", list->syntax->usage);
	for (size_t i = 0; i < list->count; i++)
		if (list->options[i].help)
			print_option(&list->options[i]);
	if (list->syntax->epilogue)
		printf("\n%s", list->syntax->epilogue);
	exit(cli_finish(CLI_YES));
}

static void show_version(const struct cli_option *option, const char *argument)
{
	(void)option;
	(void)argument;
	cli_print_version();
	exit(cli_finish(CLI_YES));
}

static const struct cli_option *find_letter(const struct option_list *list, int letter)
{
	for (size_t i = 0; i < list->count; i++)
		if (list->options[i].letter == letter)
			return &list->options[i];
	return NULL;
}

static void add_table(struct option_list *list, const struct cli_option *table)
{
	for (; table && table->name && list->count < MAX_OPTIONS; table++) {
		struct cli_option option = *table;

		if (find_letter(list, option.letter))
			option.letter = 0;
		list->options[list->count++] = option;
	}
}

char **cli_parse(const struct cli_syntax *syntax, int argc, char **argv)
{
	struct option_list list = { .syntax = syntax };
	const struct cli_option standard[] = {
		CLI_OPTION("help", 'h', NULL, "show this help", show_help, &list),
		CLI_OPTION("version", 'V', NULL, "show the version", show_version, NULL),
		{ 0 },
	};
	struct option names[MAX_OPTIONS + 1] = { 0 };
	char letters[3 * MAX_OPTIONS + 2] = "+";
	char *end = letters + syntax->has_command;

	for (size_t i = 0; i < CLI_MAX_TABLES; i++)
		add_table(&list, syntax->tables[i]);
	add_table(&list, standard);
	for (size_t i = 0; i < list.count; i++) {
		const struct cli_option *option = &list.options[i];
		int colons = option->argument ? 1 + (*option->argument == '[') : 0;

		/* A hidden name shares the value of the one before, so "--ev" is not ambiguous. */
		bool synonym = i && !option->help && option->take == option[-1].take &&
			       option->target == option[-1].target;

		names[i] = (struct option){ option->name, colons, NULL,
					    synonym ? names[i - 1].val : FIRST_LONG + (int)i };
		if (option->letter)
			end += sprintf(end, "%c%.*s", option->letter, colons, "::");
	}
	optind = 0;
	for (int value; (value = getopt_long(argc, argv, letters, names, NULL)) != -1;) {
		const struct cli_option *option = value >= FIRST_LONG
							  ? &list.options[value - FIRST_LONG]
							  : find_letter(&list, value);

		if (!option)
			cli_bad_usage();
		option->take(option, optarg ? optarg : "");
	}
	return argv + optind;
}
