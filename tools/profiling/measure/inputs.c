#include "inputs.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"
#include "length.h"
#include "system.h"

#define CPUS "/sys/devices/system/cpu"

void metric_take_input(const struct cli_option *option, const char *argument)
{
	const char *equals = strchr(argument, '=');
	char *end = NULL;

	if (!equals || !isfinite(strtod(equals + 1, &end)) || *end || end == equals + 1)
		cli_fail(CLI_TROUBLE, "--input takes NAME=NUMBER, not '%s'", argument);
	cli_take_texts(option, argument + (*argument == '#'));
}

static double read_number(char *text)
{
	double number = text ? strtod(text, NULL) : NAN;

	free(text);
	return number;
}

/* Each core, die or package has one CPU that comes first in its list. */
static double count_leaders(const char *list)
{
	struct number_list cpus = { 0 };
	double count = 0;

	free(system_online_cpus(&cpus));
	VECTOR_EACH(cpu, cpus)
		count += read_number(system_read(CPUS "/cpu%d/topology/%s", *cpu, list)) == *cpu;
	free(cpus.items);
	return count ? count : NAN;
}

static double machine_input(const char *name)
{
	static const char *const lists[][2] = { { "num_cores", "thread_siblings_list" },
						{ "num_dies", "die_cpus_list" },
						{ "num_packages", "core_siblings_list" } };

	for (size_t i = 0; i < LENGTH(lists); i++)
		if (strcmp(name, lists[i][0]) == 0)
			return count_leaders(lists[i][1]);
	if (strcmp(name, "num_cpus") == 0)
		return (double)sysconf(_SC_NPROCESSORS_CONF);
	if (strcmp(name, "num_cpus_online") == 0)
		return (double)sysconf(_SC_NPROCESSORS_ONLN);
	return strcmp(name, "smt_on") == 0 ? read_number(system_read(CPUS "/smt/active")) : NAN;
}

double metric_input(const struct metric_inputs *inputs, const char *name)
{
	const size_t length = strlen(name);

	for (size_t i = inputs->given.list.count; i--;) {
		const char *given = inputs->given.list.items[i];

		if (strncasecmp(given, name, length) == 0 && given[length] == '=')
			return strtod(given + length + 1, NULL);
	}
	if (strcmp(name, "core_wide") == 0)
		return inputs->whole_cores || machine_input("smt_on") == 0;
	return machine_input(name);
}
