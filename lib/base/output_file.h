/* A file that appears whole or not at all. Failures end the program with a message. */
#ifndef BASE_OUTPUT_FILE_H
#define BASE_OUTPUT_FILE_H

#include <stdio.h>

struct output_file {
	FILE *stream;
	char *path;
	char *temporary; /* NULL where the target is written in place. */
	struct output_file *next;
	char buffer[65536]; /* With stdio's own, system calls take a tenth of the generator's time.
			     */
};

/*
 * Start writing @path; NULL or "-" is standard output, and a device or pipe is written in place.
 * If the program exits before the commit, the old file stays and nothing else is left.
 */
struct output_file *output_file_open(const char *path);

/* Put the new file in place, and free @file. */
void output_file_commit(struct output_file *file);

#endif
