/* Loading event files on a user's behalf. */
#ifndef PROGRAM_LOADING_H
#define PROGRAM_LOADING_H

#include <stdio.h>

#include "load.h"

/* Print "FILE:LINE:COLUMN: error: … [id]", the source line and a caret. */
void loading_print_diagnostic(FILE *stream, const struct load_diagnostic *diagnostic);

/* Where pmudb's own event files are if this program is installed, for includes; or NULL. */
const char *loading_installed_events(void);

/* Say that neither @db nor @more, which may be NULL, has a CPU @name; suggest some, and exit. */
_Noreturn void loading_fail_unknown_cpu(const struct pmudb *db, const struct pmudb *more,
					const char *name);

/* Where 'pmudb import --install' adds CPUs for all users, or for this one: NULL with no home. */
const char *loading_added_directory(bool for_user);

struct loading_places {
	const char *paths[2];
	size_t count;
};

/* Those of the two that hold CPUs. For root, only those that no other user can change. */
struct loading_places loading_added_places(void);

/* Explain and exit unless @status is LOAD_OK or LOAD_INVALID, which diagnostics have explained. */
void loading_require_verdict(enum load_status status, const char *const *places, size_t count,
			     const struct load_result *result);

/*
 * Like load_database(), with diagnostics on standard error, where @options' own report function
 * would be, and with the installed event files as the include root. Exits after an error, or with
 * @werror after a warning.
 */
struct load_result loading_load(const char *const *places, size_t count,
				const struct load_options *options, bool werror);

/* The same, but a CPU that @options names and @places lack may be an added one. */
struct load_result loading_load_with_added(const char *const *places, size_t count,
					   const struct load_options *options, bool werror);

#endif
