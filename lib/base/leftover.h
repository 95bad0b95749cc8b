/* Files and directories that must not outlast the program, whether it exits or a signal ends it. */
#ifndef BASE_LEFTOVER_H
#define BASE_LEFTOVER_H

#include <stdbool.h>

struct leftover {
	struct leftover *older;
	struct leftover *newer;
	char path[];
};

/* Make a private, empty file in the directory of @beside. Returns NULL with errno if it cannot. */
struct leftover *leftover_make_file(const char *beside, int *fd);

/* Make the directories that lead to the file @path, or exit. Those that stay empty go again. */
void leftover_make_directories(const char *path);

/* Free @leftover, which has been renamed or removed. */
void leftover_forget(struct leftover *leftover);

/* Put off the signals that end a program, around steps that belong together. Calls may nest. */
void leftover_hold_signals(bool hold);

#endif
