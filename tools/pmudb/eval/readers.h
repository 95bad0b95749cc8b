/* A reader for each kind of file that holds counts. Bad input ends the program with its place. */
#ifndef EVAL_READERS_H
#define EVAL_READERS_H

#include "counts.h"
#include "specs.h"

/* Readers may write into the text. */
struct count_file {
	const char *path;
	char *rest;	       /* The lines still to be read, or NULL. */
	size_t line;	       /* The number of the latest. */
	const char *code_list; /* The GGML_HEXAGON_PROFILE that the user gave for it, or NULL. */
};

/* The next line without the blanks at its ends, or NULL. */
char *count_file_line(struct count_file *file);

__attribute__((format(printf, 2, 3))) _Noreturn void count_file_fail(const struct count_file *file,
								     const char *format, ...);

/* Each says whether @text is its kind of file. */
bool is_simulator_statistics(const char *text);
bool is_llama_log(const char *text);
bool is_pmucount_json(const char *text);

/* The id of the CPU that a simulator's statistics name, or NULL. */
const char *simulator_cpu(struct arena *arena, const char *text);

void read_simulator_statistics(struct count_table *counts, struct count_file *file);
void read_llama_log(struct count_table *counts, struct count_file *file);
void read_pmucount_json(struct count_table *counts, struct count_file *file);
void read_perf_stat(struct count_table *counts, struct count_file *file);

/* Add the events that @name counts: a raw code, a PMU's config or a name, each with modifiers. */
void perf_name_requests(const struct pmudb_cpu *cpu, const char *name, struct spec_list *requests);

#endif
