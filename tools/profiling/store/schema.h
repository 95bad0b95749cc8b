/* The store's tables, for its reader and its writer. */
#ifndef STORE_SCHEMA_H
#define STORE_SCHEMA_H

#include <stdbool.h>

#include "store.h"

#define STORE_BUSY_MILLISECONDS 5000

extern const char store_schema[];

/* Run a query for one integer. Returns an SQLite result code. */
int store_query_number(sqlite3 *db, const char *sql, sqlite3_int64 *number);

/* "PATH: what went wrong" for the last failure on @db. Free it. */
char *store_describe_error(sqlite3 *db, const char *path);

/* Returns NULL if @db is a store that we understand or is *@empty; else a message to free. */
char *store_check_format(sqlite3 *db, const char *path, bool *empty);

#endif
