#include "schema.h"

#include <errno.h>
#include <string.h>

#include "heap.h"

const char store_schema[] =
	"CREATE TABLE recordings (id INTEGER PRIMARY KEY AUTOINCREMENT,"
	" started INTEGER NOT NULL, ended INTEGER NOT NULL,"
	" finished INTEGER NOT NULL DEFAULT 0, dropped_windows INTEGER NOT NULL DEFAULT 0,"
	" cpu TEXT NOT NULL, host TEXT NOT NULL, kernel TEXT NOT NULL, machine TEXT NOT NULL,"
	" target TEXT NOT NULL, call_graph INTEGER NOT NULL, note TEXT NOT NULL);"

	"CREATE TABLE events (recording INTEGER NOT NULL, number INTEGER NOT NULL,"
	" name TEXT NOT NULL, unit TEXT NOT NULL, period INTEGER NOT NULL,"
	" frequency INTEGER NOT NULL, kernel INTEGER NOT NULL, user INTEGER NOT NULL,"
	" run INTEGER NOT NULL, perf_type INTEGER NOT NULL, perf_config INTEGER NOT NULL,"
	" PRIMARY KEY (recording, number)) WITHOUT ROWID;"

	"CREATE TABLE windows (id INTEGER PRIMARY KEY AUTOINCREMENT, recording INTEGER NOT NULL);"

	"CREATE TABLE threads (window_id INTEGER NOT NULL, number INTEGER NOT NULL,"
	" pid INTEGER NOT NULL, tid INTEGER NOT NULL, process TEXT NOT NULL, name TEXT NOT NULL,"
	" PRIMARY KEY (window_id, number)) WITHOUT ROWID;"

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
	" UNIQUE (path, build_id, fingerprint, kind));"

	"CREATE TABLE symbols (id INTEGER PRIMARY KEY, image INTEGER NOT NULL,"
	" start INTEGER NOT NULL, size INTEGER NOT NULL, name TEXT NOT NULL);"
	"CREATE INDEX symbols_by_address ON symbols (image, start);";

int store_query_number(sqlite3 *db, const char *sql, sqlite3_int64 *number)
{
	sqlite3_stmt *query;
	int result = sqlite3_prepare_v2(db, sql, -1, &query, NULL);

	if (result != SQLITE_OK)
		return result;
	*number = sqlite3_step(query) == SQLITE_ROW ? sqlite3_column_int64(query, 0) : 0;
	return sqlite3_finalize(query);
}

char *store_describe_error(sqlite3 *db, const char *path)
{
	/* SQLite forgets the cause of a failed commit, but these three have no other source. */
	bool no_room = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
	int cause = no_room ? errno : sqlite3_system_errno(db);
	int code = sqlite3_errcode(db);

	if (cause && (code == SQLITE_IOERR || code == SQLITE_CANTOPEN))
		return heap_format("%s: %s (%s)", path, sqlite3_errmsg(db), strerror(cause));
	return heap_format("%s: %s", path, sqlite3_errmsg(db));
}

char *store_check_format(sqlite3 *db, const char *path, bool *empty)
{
	sqlite3_int64 application;
	sqlite3_int64 version;
	sqlite3_int64 changes;

	if (store_query_number(db, "PRAGMA application_id", &application) ||
	    store_query_number(db, "PRAGMA user_version", &version) ||
	    store_query_number(db, "PRAGMA schema_version", &changes))
		return store_describe_error(db, path);

	*empty = !application && !changes;
	if (*empty)
		return NULL;
	if (application != STORE_APPLICATION_ID || version < 1)
		return heap_format("%s is not a pmud store", path);
	if (version > STORE_VERSION)
		return heap_format("%s has format %lld, and this release knows formats up to %d; "
				   "use a newer pmudb",
				   path, version, STORE_VERSION);
	return NULL;
}
