/* Asking a store questions. A failure ends the program with a message. */
#ifndef PMUREPORT_QUERY_H
#define PMUREPORT_QUERY_H

#include <sqlite3.h>
#include <stdbool.h>
#include <stdint.h>

#include "pool.h"
#include "store/store.h"

struct open_store {
	sqlite3 *db;
	const char *path;
	struct map statements;
	struct map images; /* These two hold what was read, by id in the store. */
	struct map symbols;
};

struct open_store *query_open(const char *path);
void query_close(struct open_store *store);

/* Start the string constant @sql, with @parameter for its ?1. */
sqlite3_stmt *query_start(struct open_store *store, const char *sql, int64_t parameter);

/* Move to the next row, if there is one. */
bool query_next(const struct open_store *store, sqlite3_stmt *query);

/* Never NULL; from pool_text(). */
const char *query_text(sqlite3_stmt *query, int column);

static inline uint64_t query_number(sqlite3_stmt *query, int column)
{
	return (uint64_t)sqlite3_column_int64(query, column);
}

_Noreturn void query_damaged(const struct open_store *store, const char *problem);

#endif
