#include "other_tools.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "phrase.h"
#include "specs.h"

/* The name ends up between shell quotes, so it must be a plain word. */
static bool is_perf_word(const char *name)
{
	static const char letters[] =
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-";

	return *name && !name[strspn(name, letters)];
}

/* On a hybrid chip, perf would give a plain rNNN to every kind of core. */
static bool add_perf_event(struct phrase *group, const char *name, const char *device,
			   const struct pmudb_perf *perf)
{
	const char *modes = perf->exclude_kernel ? "u" : "kh";
	const char *colon = ":";

	if (is_perf_word(name)) {
		phrase_add(group, "%s", name);
	} else if (*device ? !is_perf_word(device) : perf->type != SPEC_PERF_TYPE_RAW) {
		return false;
	} else if (perf->config1 || *device) {
		phrase_add(group, "%s/config=0x%" PRIx64, *device ? device : "cpu", perf->config);
		if (perf->config1)
			phrase_add(group, ",config1=0x%" PRIx64, perf->config1);
		phrase_add(group, "/");
		colon = "";
	} else {
		phrase_add(group, "r%" PRIx64, perf->config);
	}
	if (perf->exclude_kernel || perf->exclude_user)
		phrase_add(group, "%s%s", colon, modes);
	return true;
}

char *perf_group_text(const struct pmudb_cpu *cpu, const struct pmudb_request *requests,
		      const struct pmudb_run *run)
{
	struct phrase group;
	bool known = true;

	phrase_start(&group, 0, "");
	for (size_t i = 0; known && i < run->count; i++) {
		size_t index = run->open_order[i];
		uint32_t name = pmudb_traits_of(cpu, requests[index].event)->perf_name;
		struct pmudb_perf perf;

		phrase_add(&group, i ? "," : "{");
		known = pmudb_encode_perf(cpu, &requests[index], &run->placements[index], &perf) ==
				PMUDB_OK &&
			add_perf_event(&group, pmudb_text(cpu, name), pmudb_text(cpu, cpu->device),
				       &perf);
	}
	phrase_add(&group, "}");

	char *text = phrase_finish(&group);

	if (known)
		return text;
	free(text);
	return NULL;
}

char *code_list_text(const struct pmudb_cpu *cpu, const struct pmudb_run *run)
{
	uint64_t codes[PMUDB_MAX_COUNTERS] = { 0 };
	struct phrase list;

	if (!pmudb_has(cpu, PMUDB_HAS_CODE_LIST) || !run->register_count)
		return NULL;

	for (size_t i = 0; i < run->count; i++) {
		unsigned counter = (unsigned)__builtin_ctzll(run->placements[i].counters);

		codes[counter] = run->placements[i].code;
		if (run->placements[i].counters >> counter > 1)
			codes[counter + 1] = PMUDB_HEXAGON_OVERFLOW_CODE(counter);
	}
	phrase_start(&list, 0, "");
	for (size_t i = 0; i < pmudb_kind_info(cpu->kind)->most_counters; i++)
		phrase_add(&list, "%s0x%" PRIx64, i ? "," : "", codes[i]);
	return phrase_finish(&list);
}
