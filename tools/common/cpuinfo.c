#include "cpuinfo.h"

#include <stdio.h>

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
