/* Where the results go. Failures to write end the program with a message. */
#ifndef PMUCOUNT_OUTPUT_H
#define PMUCOUNT_OUTPUT_H

#include <stdio.h>

#include "results.h"

enum count_format { FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV, FORMAT_PROMETHEUS };

/* Start it with the first three fields. */
struct count_output {
	const char *path; /* NULL for standard output. */
	bool to_stderr;
	enum count_format format;
	FILE *stream; /* NULL between two Prometheus files. */
	struct output_file *file;
	size_t json_count;
	struct results published; /* The totals in the last Prometheus file. */
	bool started;
};

void count_output_open(struct count_output *output);

/*
 * Print @latest, which ends at @seconds from the start, or is all there is if that is NaN.
 * Prometheus gets @totals too. Both are freed. Returns false if nobody reads the output any more.
 */
bool count_output_print(struct count_output *output, struct results latest, struct results totals,
			double seconds);

void count_output_close(struct count_output *output);

#endif
