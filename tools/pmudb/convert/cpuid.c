#include "cpuid.h"

#include <inttypes.h>
#include <regex.h>
#include <string.h>
#include <unistd.h>

#include "map.h"
#include "path.h"
#include "phrase.h"

#define X86_MODELS     256
#define X86_STEPPINGS  16
#define ALL_STEPPINGS  0xffff
#define POWER_VERSIONS 256
/* It is listed with the hybrid models but has only small cores. */
#define ALDER_LAKE_N 0xbe

struct mapfile *mapfile_read(const char *directory)
{
	static struct map read;
	struct file_line place = { kept_format("%s/" CPUID_MAPFILE, directory), 0 };
	bool is_new;
	struct mapfile *mapfile =
		map_obtain(KEPT, &read, directory, strlen(directory), sizeof(*mapfile), &is_new);

	if (!is_new || access(place.file, F_OK) != 0)
		return mapfile;
	for (char *rest = input_read(KEPT, place.file), *line; (line = strsep(&rest, "\n"));) {
		enum { ID, VERSION, DIRECTORY, TYPE, ROLE = 6 };
		char *cells[ROLE + 1] = { 0 };

		place.line++;
		line[strcspn(line, "\r")] = '\0';
		line = input_trim(line);
		if (!*line || *line == '#')
			continue;
		for (size_t i = 0; line && i < LENGTH(cells); i++)
			cells[i] = input_trim(strsep(&line, ","));
		if (!cells[DIRECTORY])
			input_warn(place,
				   "this row is left out: a row is CPUID,VERSION,DIRECTORY,TYPE");
		else if (!cells[TYPE] || !strcmp(cells[TYPE], "core") ||
			 !strcmp(cells[TYPE], "hybridcore"))
			*VECTOR_ADD(KEPT, mapfile->rows) =
				(struct mapfile_row){ place,
						      cells[ID],
						      cells[VERSION],
						      cells[DIRECTORY],
						      cells[ROLE] && *cells[ROLE] ? cells[ROLE]
										  : NULL,
						      NULL };
	}
	return mapfile;
}

static bool compile(regex_t *regex, const struct mapfile_row *row, const char *pattern,
		    size_t length)
{
	int error = regcomp(regex, kept_format("^(%.*s)$", (int)length, pattern),
			    REG_EXTENDED | REG_NOSUB);

	if (error)
		input_warn(row->place,
			   "this row detects nothing: '%.80s' is not a regular expression",
			   row->pattern);
	return !error;
}

static bool matches(const regex_t *regex, const char *cpuid)
{
	return regexec(regex, cpuid, 0, NULL, 0) == 0;
}

/* An x86 id is VENDOR-FAMILY-MODEL, and then -STEPPING if the pattern has one. */
struct x86_family {
	char vendor[13];
	char family[4];
	int length; /* Of "VENDOR-FAMILY-". */
};

static bool parse_family(const char *pattern, struct x86_family *family)
{
	family->length = 0;
	sscanf(pattern, "%12[A-Za-z]-%3[0-9]-%n", family->vendor, family->family, &family->length);
	return family->length;
}

/* Set @matched for each number below @count, at most 256, whose digits match @part. */
static void expand_part(const struct mapfile_row *row, const char *part, unsigned count,
			bool *matched)
{
	static const char hex[] = "0123456789ABCDEF";
	regex_t regex;

	memset(matched, 0, count);
	if (!compile(&regex, row, part, (size_t)(cpuid_outside(part, "-") - part)))
		return;
	for (unsigned number = 0; number < count; number++) {
		const char digits[] = { hex[number >> 4], hex[number & 0xf], '\0' };

		matched[number] = matches(&regex, digits + (number < 0x10));
	}
	regfree(&regex);
}

/* For each model, the steppings that @row matches. @prefix is the length of "VENDOR-FAMILY-". */
static const uint16_t *expand_x86(struct mapfile_row *row, int prefix)
{
	const char *models = row->pattern + prefix;
	const char *dash = cpuid_outside(models, "-");
	uint16_t steppings = *dash ? 0 : ALL_STEPPINGS;
	bool matched[X86_MODELS];

	if (row->steppings)
		return row->steppings;
	if (*dash)
		expand_part(row, dash + 1, X86_STEPPINGS, matched);
	for (unsigned stepping = 0; *dash && stepping < X86_STEPPINGS; stepping++)
		steppings |= (uint16_t)(matched[stepping] << stepping);
	expand_part(row, models, X86_MODELS, matched);
	row->steppings = arena_zeroed(KEPT, X86_MODELS * sizeof(*row->steppings));
	for (unsigned model = 0; model < X86_MODELS; model++)
		row->steppings[model] = matched[model] ? steppings : 0;
	return row->steppings;
}

static void put_x86_rules(FILE *stream, const struct x86_family *family, uint16_t *steppings)
{
	for (unsigned first = 0; first < X86_MODELS; first++) {
		uint16_t shared = steppings[first];
		const char *before = " stepping:";

		if (!shared)
			continue;
		fprintf(stream, "vendor_id:%s cpu_family:%s model:%u", family->vendor,
			family->family, first);
		for (unsigned model = first + 1; model < X86_MODELS; model++) {
			if (steppings[model] == shared) {
				fprintf(stream, ",%u", model);
				steppings[model] = 0;
			}
		}
		for (unsigned left = shared == ALL_STEPPINGS ? 0 : shared; left;
		     left &= left - 1, before = ",")
			fprintf(stream, "%s%d", before, __builtin_ctz(left));
		fputc('\n', stream);
	}
}

/* perf takes the first row that matches, but our CPUs have no order: cut out earlier rows. */
static void add_x86(FILE *stream, struct mapfile_row *rows, struct mapfile_row *row,
		    const struct x86_family *family, bool is_hybrid)
{
	uint16_t steppings[X86_MODELS];

	memcpy(steppings, expand_x86(row, family->length), sizeof(steppings));
	if (is_hybrid)
		steppings[ALDER_LAKE_N] = 0;
	for (; !row->role && rows < row; rows++) {
		if (strncmp(rows->pattern, row->pattern, (size_t)family->length) != 0)
			continue;

		const uint16_t *taken = expand_x86(rows, family->length);

		for (unsigned model = 0; model < X86_MODELS; model++)
			steppings[model] &= (uint16_t)~taken[model];
	}
	put_x86_rules(stream, family, steppings);
}

/* By the version register: in a compatibility mode, the "cpu" line names an older processor. */
static void add_power(FILE *stream, const struct mapfile_row *row)
{
	char cpuid[sizeof("0x004e0200")];
	regex_t regex;

	if (!compile(&regex, row, row->pattern, strlen(row->pattern)))
		return;
	for (unsigned version = 0; version < POWER_VERSIONS; version++) {
		snprintf(cpuid, sizeof(cpuid), "0x%04x0200", version);
		/* Later versions of Linux write these ids with 0x. */
		if (matches(&regex, cpuid) || matches(&regex, cpuid + strlen("0x")))
			fprintf(stream, "revision:*(pvr_%04x\n", version);
	}
	regfree(&regex);
}

static bool parse_midr(const char *pattern, uint64_t *midr)
{
	return strlen(pattern) == strlen("0x00000000410fd030") &&
	       input_number(text_of(pattern), 16, midr);
}

char *cpuid_arm_rule(uint64_t implementer, uint64_t part)
{
	return kept_format("CPU_implementer:0x%02" PRIx64 " CPU_part:0x%03" PRIx64 "\n",
			   implementer & 0xff, part & 0xfff);
}

/* An id is VENDOR-ARCHITECTURE-IMPLEMENTATION. */
static void add_riscv(FILE *stream, const struct mapfile_row *row)
{
	struct strings ids = cpuid_expand(row->pattern);
	char parts[3][32];

	VECTOR_EACH(id, ids.list)
		if (sscanf(*id, "%31[^-]-%31[^-]-%31s", parts[0], parts[1], parts[2]) ==
		    LENGTH(parts))
			fprintf(stream, "mvendorid:%s marchid:%s mimpid:%s\n", parts[0], parts[1],
				parts[2]);
}

/* An id is IBM,MACHINE and then versions, which /proc/cpuinfo lacks. */
static void add_s390(FILE *stream, const struct mapfile_row *row)
{
	const char *maker = strstr(row->pattern, "IBM.");
	const char *type = maker ? maker + strlen("IBM.") : "";
	struct strings machines = cpuid_expand(kept_text(type, strcspn(type, ".$")));

	VECTOR_EACH(machine, machines.list)
		if (**machine)
			fprintf(stream, S390_MACHINE "%s\n", *machine);
}

const char *cpuid_arch(const struct mapfile *mapfile)
{
	uint64_t midr;

	VECTOR_EACH(row, mapfile->rows) {
		if (strstr(row->pattern, "GenuineIntel-") || strstr(row->pattern, "AuthenticAMD-"))
			return "x86";
		/* Arm's own mark, and the only architecture field that is in use. */
		if (parse_midr(row->pattern, &midr) && (midr & ~(uint64_t)0xf0ffff) == 0x410f0000)
			return "arm64";
	}
	return NULL;
}

char *cpuid_rules(struct mapfile *mapfile, const char *model, const char *arch, bool is_hybrid)
{
	struct phrase rules;

	phrase_start(&rules, 0, "");
	VECTOR_EACH(row, mapfile->rows) {
		struct x86_family family;
		uint64_t midr;

		if (strcmp(path_name(row->directory), model) != 0)
			continue;
		if (strcmp(arch, "x86") == 0 && parse_family(row->pattern, &family))
			add_x86(rules.stream, mapfile->rows.items, row, &family, is_hybrid);
		else if (strcmp(arch, "arm64") == 0 && parse_midr(row->pattern, &midr))
			fputs(cpuid_arm_rule(midr >> 24, midr >> 4), rules.stream);
		else if (strcmp(arch, "powerpc") == 0)
			add_power(rules.stream, row);
		else if (strcmp(arch, "riscv") == 0)
			add_riscv(rules.stream, row);
		else if (strcmp(arch, "s390") == 0)
			add_s390(rules.stream, row);
	}
	return kept_adopt(phrase_finish(&rules));
}
