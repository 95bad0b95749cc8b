/*
 * A file that appears whole or not at all. Failures end the program with a message. If the program
 * exits or a signal ends it before the commit, the old file stays and nothing else is left.
 */
#ifndef BASE_OUTPUT_FILE_H
#define BASE_OUTPUT_FILE_H

#include <stdio.h>

struct output_file {
	FILE *stream; /* NULL once it is closed. */
	char *path;
	struct leftover *temporary; /* The new file, where it will be renamed to the path. */
	char *content; /* The new text, where the old file must be rewritten instead. */
	size_t size;
	char *buffer;
};

/* Refuse from now on to write the file that @path is, under any name. It need not exist. */
void output_file_protect(const char *path);

/*
 * Start writing @path; NULL or "-" is standard output. A device, a pipe or a descriptor's name,
 * such as /dev/stdout, is written as it goes. Links are followed, and a file keeps its owner and
 * mode.
 */
struct output_file *output_file_open(const char *path);

/* Finish writing and give back the descriptor, so that many files can wait for their commit. */
void output_file_close(struct output_file *file);

/* Put the new file in place, and free @file. */
void output_file_commit(struct output_file *file);

#endif
