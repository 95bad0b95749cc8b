#include "store.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "heap.h"
#include "schema.h"

/* A URI, so that no character of @file means anything to SQLite. */
static char *uri_of(const char *file, const char *query)
{
	sqlite3_str *uri = sqlite3_str_new(NULL);

	sqlite3_str_appendall(uri, "file:");
	for (const char *c = file; *c; c++)
		sqlite3_str_appendf(uri, "%%%02x", (unsigned char)*c);
	sqlite3_str_appendall(uri, query);
	return heap_check(sqlite3_str_finish(uri));
}

/* Where it may, a reader opens for writing: only then does SQLite remove its side files. */
static char *begin_reading(const char *file, const char *query, sqlite3 **db)
{
	const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX;
	char *uri = uri_of(file, query);
	bool empty = false;
	char *error;

	if (sqlite3_open_v2(uri, db, flags, NULL) ||
	    sqlite3_busy_timeout(*db, STORE_BUSY_MILLISECONDS) ||
	    sqlite3_exec(*db, "PRAGMA query_only = 1; PRAGMA trusted_schema = 0; BEGIN", NULL, NULL,
			 NULL))
		error = store_describe_error(*db, file);
	else
		error = store_check_format(*db, file, &empty);
	if (empty)
		error = heap_format("%s holds no recording", file);
	if (error) {
		sqlite3_close(*db);
		*db = NULL;
	}
	sqlite3_free(uri);
	return error;
}

static bool has_log(const char *file)
{
	char *log = heap_format("%s-wal", file);
	struct stat status;
	bool found = stat(log, &status) == 0 && status.st_size > 0;

	free(log);
	return found;
}

static char *open_file(const char *file, sqlite3 **db)
{
	struct stat status;

	if (stat(file, &status) || access(file, R_OK))
		return heap_format("cannot read %s: %s", file, strerror(errno));
	if (!S_ISREG(status.st_mode))
		return heap_format("%s is not a pmud store", file);

	char *error = begin_reading(file, "", db);

	if (!error || has_log(file))
		return error;

	/* A full or read-only disk has no room for side files; without a log, none is needed. */
	free(error);
	return begin_reading(file, "?immutable=1", db);
}

char *store_open(const char *path, sqlite3 **db)
{
	struct stat status;
	bool directory = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
	char *file = heap_format("%s%s", path, directory ? "/" STORE_FILE_NAME : "");

	*db = NULL;
	char *error = open_file(file, db);

	free(file);
	return error;
}
