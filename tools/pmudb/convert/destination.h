/*
 * The files of one import or export. They appear together when it has succeeded, and replace only
 * files that an earlier one wrote. Failures end the program.
 */
#ifndef CONVERT_DESTINATION_H
#define CONVERT_DESTINATION_H

#include <stdio.h>

/* The first line of our files, where the format has comments. */
#define DESTINATION_MARK \
	"# Written by pmudb. Delete this line to keep an import or export from replacing the file.\n"

/* Start DIRECTORY/NAME, making the directories. @directory is kept. */
FILE *destination_open(const char *directory, const char *name);

/* The same for a file that starts with the mark; so must any file that it replaces. */
FILE *destination_open_marked(const char *directory, const char *name);

/* Give back the descriptor of a finished file: a tree may have more than a process gets. */
void destination_close(FILE *stream);

/* DIRECTORY/NAME would be read with the new files: remove it if it has the mark, else fail. */
void destination_drop(const char *directory, const char *name);

/* Fail if a file in @directory matches @pattern and is not called @allowed, which may be NULL. */
void destination_forbid(const char *directory, const char *pattern, const char *allowed);

void destination_commit(void);

#endif
