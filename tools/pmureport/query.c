#include "query.h"

#include <unistd.h>

#include "cli.h"
#include "heap.h"
#include "terminal.h"

struct open_store *query_open(const char *path)
{
	struct open_store *store = pool_alloc(1, sizeof(*store));
	const char *file = pool_take(heap_format("%s/" STORE_FILE_NAME, path));

	if (sqlite3_open_v2(access(file, F_OK) ? path : file, &store->db, SQLITE_OPEN_READWRITE,
			    NULL) ||
	    sqlite3_busy_timeout(store->db, 5000) ||
	    sqlite3_exec(store->db, "PRAGMA query_only = 1; BEGIN", NULL, NULL, NULL)) {
		progress_clear();
		cli_fail(CLI_TROUBLE, "cannot read %s", path);
	}
	store->path = path;
	return store;
}

void query_close(struct open_store *store)
{
	for (size_t i = 0; i < store->statements.values.count; i++)
		sqlite3_finalize(*(sqlite3_stmt **)store->statements.values.items[i]);
	sqlite3_close(store->db);
}

void query_damaged(const struct open_store *store, const char *problem)
{
	progress_clear();
	cli_fail(CLI_TROUBLE, "cannot read the store %s: %s", store->path, printable(problem));
}

sqlite3_stmt *query_start(struct open_store *store, const char *sql, int64_t parameter)
{
	sqlite3_stmt **query =
		map_obtain(&store->statements, &sql, sizeof(sql), sizeof(void *), NULL);

	if (*query)
		sqlite3_reset(*query);
	else if (sqlite3_prepare_v2(store->db, sql, -1, query, NULL) != SQLITE_OK)
		query_damaged(store, sqlite3_errmsg(store->db));
	sqlite3_bind_int64(*query, 1, parameter);
	return *query;
}

bool query_next(const struct open_store *store, sqlite3_stmt *query)
{
	int result = sqlite3_step(query);

	if (result != SQLITE_ROW && result != SQLITE_DONE)
		query_damaged(store, sqlite3_errmsg(store->db));
	return result == SQLITE_ROW;
}

const char *query_text(sqlite3_stmt *query, int column)
{
	const char *text = (const char *)sqlite3_column_text(query, column);

	return pool_text(text ? text : "");
}
