/* Event specs from a command line, and words for why the library refused them. */
#ifndef WORDS_SPECS_H
#define WORDS_SPECS_H

#include <pmudb.h>

/* As in <linux/perf_event.h>, which other systems lack. */
#define SPEC_PERF_TYPE_RAW 4

/* Start it zeroed. */
struct spec_list {
	struct pmudb_request *requests;
	size_t count;
	size_t capacity;
};

/*
 * Add the specs in @text, which spaces or commas separate. Returns NULL, or a message to free that
 * says what is wrong with the first bad one and suggests a fix.
 */
char *spec_list_add(struct spec_list *list, const struct pmudb_cpu *cpu, const char *text);

void spec_list_append(struct spec_list *list, const struct pmudb_request *request);

/* The same, unless the list has an equal one. */
void spec_list_include(struct spec_list *list, const struct pmudb_request *request);

void spec_list_free(struct spec_list *list);

/* The request's name, with its unit mask unless that is the default. Free it. */
char *spec_label(const struct pmudb_cpu *cpu, const struct pmudb_request *request);

/* Take the next spec of *@text. Returns its length, which is 0 after the last. */
size_t spec_next(const char **text, const char **spec);

/* Goes through specs, some of them in braces, as in "A,{B,C}". Start it with only the text. */
struct spec_reader {
	const char *text;
	const char *spec;
	size_t length;
	bool in_braces;
	bool ends_braces;
	const char *problem; /* After the last: what is wrong with the braces, or NULL. */
};

/* Move to the next spec. Returns false after the last. */
bool spec_read(struct spec_reader *reader);

/* Why @spec was refused with @status, and what might be meant. Free it. */
char *spec_problem(const struct pmudb_cpu *cpu, const char *spec, size_t length,
		   enum pmudb_status status, const struct pmudb_request *request);

/* That the CPU has no event @name, and which come close. Free it. */
char *spec_unknown_name(const struct pmudb_cpu *cpu, const char *name);

/* A spec that gives @request again. Free it. */
char *spec_text(const struct pmudb_cpu *cpu, const struct pmudb_request *request);

bool spec_same(const struct pmudb_request *a, const struct pmudb_request *b);

/* An alias of @event after @previous, which is NULL at first; or NULL. */
const struct pmudb_event *spec_next_alias(const struct pmudb_cpu *cpu,
					  const struct pmudb_event *event,
					  const struct pmudb_event *previous);

/* The name that selects just this row, which is an alias where its own name selects another. */
const char *spec_name(const struct pmudb_cpu *cpu, const struct pmudb_event *event);

/* The event called @name, by us or by perf; or NULL. */
const struct pmudb_event *spec_find_event(const struct pmudb_cpu *cpu, const char *name);

/* Encode @request for perf. Returns false unless that is a raw config of the CPU's PMU. */
bool spec_encode_raw(const struct pmudb_cpu *cpu, const struct pmudb_request *request,
		     struct pmudb_perf *perf);

#endif
