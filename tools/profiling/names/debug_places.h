/* Where distributions and GDB keep the debug files of a program. */
#ifndef NAMES_DEBUG_PLACES_H
#define NAMES_DEBUG_PLACES_H

#define SYSTEM_DEBUG_FOLDER "/usr/lib/debug"

enum { DEBUG_PLACE_COUNT = 4 };

/*
 * Place @number for the file at @path, whose .gnu_debuglink gives @link; to be freed.
 * NULL if that needs a @build_id or a @link, and it is empty.
 */
char *debug_place(int number, const char *path, const char *build_id, const char *link);

#endif
