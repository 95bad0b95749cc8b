/* From detect rules back to the rows of a mapfile. */
#include <stdlib.h>
#include <string.h>

#include "cpuid.h"

/* The patterns of @field in @rule, up to a blank or the end; or NULL. */
static const char *patterns_of(const char *rule, const char *field)
{
	const char *found = strstr(rule, field);

	return found && (found == rule || found[-1] == ' ') ? found + strlen(field) : NULL;
}

static void put_choice(FILE *stream, const char *numbers)
{
	struct text list = { numbers, strcspn(numbers, " ") };
	struct text item;

	for (const char *before = "-("; text_next_item(&list, &item); before = "|")
		fprintf(stream, "%s%lX", before, strtoul(item.start, NULL, 10));
	fputc(')', stream);
}

static bool put_power_pattern(FILE *stream, const char *rule)
{
	static const char *const versions[][2] = { { "cpu:POWER6", "003e" },
						   { "cpu:POWER8", "004[bcd]" },
						   { "cpu:POWER9", "004e" } };
	const char *version = patterns_of(rule, "revision:*(pvr_");

	for (size_t i = 0; i < LENGTH(versions); i++)
		if (patterns_of(rule, versions[i][0]))
			version = versions[i][1];
	if (version)
		fprintf(stream, "%.*s[[:xdigit:]]{4}", (int)strcspn(version, ", "), version);
	return version;
}

static bool put_riscv_pattern(FILE *stream, const char *rule)
{
	const char *parts[] = { patterns_of(rule, "mvendorid:"), patterns_of(rule, "marchid:"),
				patterns_of(rule, "mimpid:") };

	if (!parts[0] || !parts[1] || !parts[2])
		return false;
	for (size_t i = 0; i < LENGTH(parts); i++) {
		fputs(i ? "-" : "", stream);
		for (const char *next = parts[i]; !strchr(", ", *next); next++)
			fprintf(stream, *next == '*' ? "[[:xdigit:]]%c" : "%c", *next);
	}
	return true;
}

/* Returns false, writing nothing, for a rule that no perf id matches. */
static bool put_pattern(FILE *stream, const char *rule)
{
	const char *vendor = patterns_of(rule, "vendor_id:");
	const char *family = patterns_of(rule, "cpu_family:");
	const char *models = patterns_of(rule, "model:");
	const char *steppings = patterns_of(rule, "stepping:");
	const char *implementer = patterns_of(rule, "CPU_implementer:");
	const char *part = patterns_of(rule, "CPU_part:");
	const char *machine = patterns_of(rule, S390_MACHINE);

	if (implementer && part) {
		fprintf(stream, "0x00000000%02lx0f%03lx0", strtoul(implementer, NULL, 16),
			strtoul(part, NULL, 16));
		return true;
	}
	if (machine)
		return fprintf(stream, "^IBM.%.*s.*$", (int)strcspn(machine, ", "), machine) > 0;
	if (!vendor || !family)
		return put_power_pattern(stream, rule) || put_riscv_pattern(stream, rule);
	fprintf(stream, "%.*s-%lu", (int)strcspn(vendor, ", "), vendor, strtoul(family, NULL, 10));
	if (models)
		put_choice(stream, models);
	else
		fputs("-[[:xdigit:]]+", stream);
	if (steppings)
		put_choice(stream, steppings);
	return true;
}

void cpuid_write_rows(FILE *stream, const struct pmudb_cpu *cpu, const char *model)
{
	const char *device = pmudb_text(cpu, cpu->device);
	/* perf has one directory for a hybrid model, and that of its large cores takes the row. */
	bool is_small =
		text_starts_with(text_of(device), "cpu_") && strcmp(device, "cpu_core") != 0;
	bool any = false;

	for (char *rest = kept_copy(pmudb_text(cpu, cpu->detect)), *rule;
	     (rule = strsep(&rest, "\n"));) {
		if (!is_small && put_pattern(stream, rule)) {
			fprintf(stream, ",v1,%s,core\n", model);
			any = true;
		}
	}
	/* Then the user can choose it with $PERF_CPUID. */
	if (!any)
		fprintf(stream, "%s,v1,%s,core\n", model, model);
}
