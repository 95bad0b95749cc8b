#include "schema.h"

#include <stdlib.h>

#include "heap.h"

enum { APPLICATION_ID = 0x706d7564 }; /* "pmud" */

#define TABLES_OF_FORMAT_2                                                                          \
	"CREATE TABLE metrics (recording INTEGER NOT NULL, number INTEGER NOT NULL,"                \
	" name TEXT NOT NULL, unit TEXT NOT NULL, formula TEXT NOT NULL,"                           \
	" PRIMARY KEY (recording, number)) WITHOUT ROWID;"                                          \
	"CREATE TABLE regions (batch INTEGER NOT NULL, name TEXT NOT NULL, event INTEGER NOT NULL," \
	" entries INTEGER NOT NULL, count INTEGER NOT NULL,"                                        \
	" PRIMARY KEY (batch, name, event)) WITHOUT ROWID;"

/* A new store is made as it is today: each ALTER would have SQLite parse the whole schema again. */
static const char new_store[] =
	"CREATE TABLE recordings (id INTEGER PRIMARY KEY AUTOINCREMENT,"
	" started INTEGER NOT NULL, ended INTEGER NOT NULL,"
	" finished INTEGER NOT NULL DEFAULT 0, dropped_windows INTEGER NOT NULL DEFAULT 0,"
	" cpu TEXT NOT NULL, host TEXT NOT NULL, kernel TEXT NOT NULL, machine TEXT NOT NULL,"
	" target TEXT NOT NULL, call_graph INTEGER NOT NULL, note TEXT NOT NULL,"
	" format INTEGER NOT NULL DEFAULT 1);"

	"CREATE TABLE events (recording INTEGER NOT NULL, number INTEGER NOT NULL,"
	" name TEXT NOT NULL, unit TEXT NOT NULL, period INTEGER NOT NULL,"
	" frequency INTEGER NOT NULL, kernel INTEGER NOT NULL, user INTEGER NOT NULL,"
	" run INTEGER NOT NULL, perf_type INTEGER NOT NULL, perf_config INTEGER NOT NULL,"
	" PRIMARY KEY (recording, number)) WITHOUT ROWID;"

	"CREATE TABLE windows (id INTEGER PRIMARY KEY AUTOINCREMENT, recording INTEGER NOT NULL);"

	"CREATE TABLE threads (window_id INTEGER NOT NULL, number INTEGER NOT NULL,"
	" pid INTEGER NOT NULL, tid INTEGER NOT NULL, process TEXT NOT NULL, name TEXT NOT NULL,"
	" cgroup TEXT NOT NULL DEFAULT '', PRIMARY KEY (window_id, number)) WITHOUT ROWID;"

	"CREATE TABLE batches (id INTEGER PRIMARY KEY, window_id INTEGER NOT NULL,"
	" started INTEGER NOT NULL, ended INTEGER NOT NULL, lost INTEGER NOT NULL,"
	" frames BLOB NOT NULL, counts BLOB NOT NULL);"
	"CREATE INDEX batches_by_window ON batches (window_id);"

	"CREATE TABLE tallies (batch INTEGER NOT NULL, event INTEGER NOT NULL,"
	" received INTEGER NOT NULL, unattributed INTEGER NOT NULL, throttled INTEGER NOT NULL,"
	" time_enabled INTEGER NOT NULL, time_running INTEGER NOT NULL,"
	" PRIMARY KEY (batch, event)) WITHOUT ROWID;"

	"CREATE TABLE images (id INTEGER PRIMARY KEY, kind INTEGER NOT NULL, path TEXT NOT NULL,"
	" build_id TEXT NOT NULL, fingerprint TEXT NOT NULL, last_window INTEGER NOT NULL,"
	" file TEXT NOT NULL DEFAULT '', UNIQUE (path, build_id, fingerprint, kind));"

	"CREATE TABLE symbols (id INTEGER PRIMARY KEY, image INTEGER NOT NULL,"
	" start INTEGER NOT NULL, size INTEGER NOT NULL, name TEXT NOT NULL,"
	" last_window INTEGER NOT NULL DEFAULT 0);"
	"CREATE INDEX symbols_by_address ON symbols (image, start);" TABLES_OF_FORMAT_2;

/* Step N turns format N into the next. Released steps never change. */
static const char *const steps[STORE_FORMAT] = {
	[1] = "ALTER TABLE recordings ADD format INTEGER NOT NULL DEFAULT 1;"
	      "ALTER TABLE threads ADD cgroup TEXT NOT NULL DEFAULT '';"
	      "ALTER TABLE images ADD file TEXT NOT NULL DEFAULT '';"
	      "ALTER TABLE symbols ADD last_window INTEGER NOT NULL DEFAULT 0;" TABLES_OF_FORMAT_2,
};

unsigned store_format(struct store_connection *connection)
{
	int64_t application = store_number(connection, "PRAGMA application_id", NULL);
	int64_t format = store_number(connection, "PRAGMA user_version", NULL);

	if (!application && !store_number(connection, "PRAGMA schema_version", NULL))
		return 0;
	if (application != APPLICATION_ID || format < 1)
		store_fail(connection, heap_format("%s is not a pmud store", connection->path));
	else if (format > STORE_FORMAT)
		store_fail(
			connection,
			heap_format("%s has format %lld, and this release knows formats up to %d; "
				    "use a newer pmudb",
				    connection->path, (long long)format, STORE_FORMAT));
	return (unsigned)format;
}

void store_migrate(struct store_connection *connection, unsigned format)
{
	if (format >= STORE_FORMAT)
		return;

	char *marks = heap_format("PRAGMA application_id = %d; PRAGMA user_version = %d",
				  APPLICATION_ID, STORE_FORMAT);

	store_execute(connection, "BEGIN IMMEDIATE");
	if (!format)
		store_execute(connection, new_store);
	while (format && format < STORE_FORMAT)
		store_execute(connection, steps[format++]);
	store_execute(connection, marks);
	free(marks);
}
