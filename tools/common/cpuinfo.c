#include "cpuinfo.h"

#include <glob.h>
#include <stdio.h>

#define DEVICES "/sys/bus/event_source/devices/"
/* This holds the first processor's lines. On x86, each further one is slow to read. */
#define CHUNK_BYTES 4096
#define MAX_BYTES   (4 << 20)

static bool cores_may_differ(const char *text)
{
	return strstr(text, "CPU part") || strstr(text, "mvendorid");
}

struct cpuinfo cpuinfo_read(struct arena *arena, const char *path)
{
	struct cpuinfo cpuinfo = { 0 };
	VECTOR(char) text = { 0 };
	FILE *file = fopen(path, "re");

	if (!file)
		return cpuinfo;
	do {
		VECTOR_EXPECT(arena, text, CHUNK_BYTES + 1);
		text.count += fread(text.items + text.count, 1, CHUNK_BYTES, file);
		text.items[text.count] = '\0';
	} while (!feof(file) && !ferror(file) && text.count < MAX_BYTES &&
		 cores_may_differ(text.items));
	fclose(file);

	const char *start = text.items;
	bool splits = cores_may_differ(start);

	for (const char *end = start; splits && (end = strchr(end, '\n'));) {
		end += 1 + strspn(end + 1, " \t\r");
		if (*end == '\n') {
			*VECTOR_ADD(arena, cpuinfo.cores) =
				(struct text){ start, (size_t)(end - start) };
			start = end;
		}
	}
	if (start[strspn(start, " \t\r\n")])
		*VECTOR_ADD(arena, cpuinfo.cores) = text_of(start);
	return cpuinfo;
}

const struct text *cpuinfo_find(const struct cpuinfo *cpuinfo, const char *rules)
{
	VECTOR_EACH(core, cpuinfo->cores)
		if (pmudb_rules_match(rules, core->start, core->length))
			return core;
	return NULL;
}

/* Whether the file @path, a list such as "0-3,6", has @processor. */
static bool lists(const char *path, unsigned long processor)
{
	char list[CHUNK_BYTES] = "";
	FILE *file = fopen(path, "re");
	bool found = false;

	if (!file)
		return false;
	for (char *next = fgets(list, sizeof(list), file); next && *next >= '0' && !found;) {
		unsigned long first = strtoul(next, &next, 10);
		unsigned long last = *next == '-' ? strtoul(next + 1, &next, 10) : first;

		found = first <= processor && processor <= last;
		next = *next == ',' ? next + 1 : NULL;
	}
	fclose(file);
	return found;
}

const char *cpuinfo_device_of(struct arena *arena, const struct pmudb_cpu *cpu)
{
	const char *device = pmudb_text(cpu, cpu->device);
	glob_t found;

	if (*device || !cpu->detect)
		return device;
	/* Only the PMUs of cores have this file. */
	if (glob(DEVICES "*/cpus", 0, NULL, &found) == 0 && found.gl_pathc > 1) {
		struct cpuinfo cpuinfo = cpuinfo_read(arena, CPUINFO_PATH);
		const struct text *core = cpuinfo_find(&cpuinfo, pmudb_text(cpu, cpu->detect));
		const char *number = core ? strchr(core->start, ':') : NULL;

		for (size_t i = 0; number && i < found.gl_pathc; i++) {
			const char *name = found.gl_pathv[i] + strlen(DEVICES);

			if (lists(found.gl_pathv[i], strtoul(number + 1, NULL, 10)))
				device = arena_format(arena, "%.*s", (int)strcspn(name, "/"), name);
		}
	}
	globfree(&found);
	return device;
}
