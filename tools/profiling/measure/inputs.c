#include "inputs.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "length.h"
#include "system.h"

#define CPUS "/sys/devices/system/cpu"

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

bool metric_given_input(const struct strings *given, const char *name, double *value)
{
	const size_t length = strlen(name);

	for (size_t i = given->list.count; i--;) {
		const char *text = given->list.items[i];

		if (strncasecmp(text, name, length) == 0 && text[length] == '=') {
			*value = strtod(text + length + 1, NULL);
			return true;
		}
	}
	return false;
}

double metric_input(const struct metric_inputs *inputs, const char *name)
{
	double given;

	if (metric_given_input(&inputs->given, name, &given))
		return given;
	if (strcmp(name, "core_wide") == 0)
		return inputs->whole_cores || machine_input("smt_on") == 0;
	return machine_input(name);
}
