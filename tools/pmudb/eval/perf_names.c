/* From the names that perf stat prints to our events. */
#include <stdlib.h>

#include "heap.h"
#include "readers.h"
#include "text_value.h"

/* Several names may share a config. An event file's code, such as MIPS's 0x406, is not one. */
static void add_config(const struct pmudb_cpu *cpu, uint64_t config, uint64_t config1,
		       struct spec_list *requests)
{
	size_t count = pmudb_decode_code(cpu, config, NULL, 0);
	struct pmudb_match *matches = heap_zeroed(count, sizeof(*matches));

	pmudb_decode_code(cpu, config, matches, count);
	for (size_t i = 0; i < count; i++) {
		struct pmudb_request request;
		struct pmudb_perf perf;

		pmudb_request_match(cpu, &matches[i], &request);
		if (spec_encode_raw(cpu, &request, &perf) && perf.config == config &&
		    perf.config1 == config1)
			spec_list_append(requests, &request);
	}
	free(matches);
}

static void add_word(const struct pmudb_cpu *cpu, const char *word, struct spec_list *requests)
{
	const struct pmudb_event *event = spec_find_event(cpu, word);
	struct pmudb_request request;
	uint64_t config;

	if (event && pmudb_request_event(cpu, event, &request) == PMUDB_OK)
		spec_list_append(requests, &request);
	else if (*word == 'r' && !text_to_number(text_of(word + 1), 16, UINT64_MAX, &config))
		add_config(cpu, config, 0, requests);
}

/* What stands between the slashes. Any term but these two could change what is counted. */
static void add_terms(const struct pmudb_cpu *cpu, char *terms, struct spec_list *requests)
{
	uint64_t configs[2] = { 0 };

	if (!strchr(terms, '=')) {
		add_word(cpu, terms, requests);
		return;
	}
	for (char *value; (value = strsep(&terms, ","));) {
		const char *key = strsep(&value, "=");
		bool second = strcmp(key, "config1") == 0;

		if (!value || (!second && strcmp(key, "config") != 0) ||
		    text_to_number(text_of(value), 10, UINT64_MAX, &configs[second]))
			return;
	}
	add_config(cpu, configs[0], configs[1], requests);
}

void perf_name_requests(const struct pmudb_cpu *cpu, const char *name, struct spec_list *requests)
{
	char *copy = heap_copy(name);
	char *modifiers = copy;
	const char *device = pmudb_text(cpu, cpu->device);

	if (!strchr(copy, '/')) {
		add_word(cpu, strsep(&modifiers, ":"), requests);
	} else {
		const char *pmu = strsep(&modifiers, "/");
		char *terms = strsep(&modifiers, "/");

		if (strchr(terms, ':')) {
			modifiers = terms;
			strsep(&modifiers, ":");
		}
		/* Other PMUs give the numbers other meanings. Arm's are named by model. */
		if (*device ? strcmp(pmu, device) == 0
			    : strcmp(pmu, "cpu") == 0 || strncmp(pmu, "armv", 4) == 0)
			add_terms(cpu, terms, requests);
	}
	for (size_t i = 0; modifiers && strpbrk(modifiers, "ukh") && i < requests->count; i++) {
		requests->requests[i].user = strchr(modifiers, 'u');
		requests->requests[i].kernel = strchr(modifiers, 'k');
	}
	free(copy);
}
