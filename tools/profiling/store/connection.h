/* A reader's or writer's hold on the database. The first failure sticks: later calls do nothing. */
#ifndef STORE_CONNECTION_H
#define STORE_CONNECTION_H

#include <sqlite3.h>

#include "codec.h"
#include "map.h"

/* Start it zeroed, but for a path from malloc() and -1 as the file. */
struct store_connection {
	sqlite3 *db;
	char *path;
	int file; /* Our own descriptor of it. */
	char *error;
	int result; /* SQLite's extended code for the error, if it was SQLite's. */
	struct map statements;
};

/* Keep @message, from malloc(), unless there is an error already. */
void store_fail(struct store_connection *connection, char *message);
void store_fail_damaged(struct store_connection *connection, const char *problem);
void store_forget_error(struct store_connection *connection);

/* Fail unless @result, from SQLite, is good. */
void store_check(struct store_connection *connection, int result);

/* Close the database, which may be opened again; or do that and free everything. */
void store_close_database(struct store_connection *connection);
void store_disconnect(struct store_connection *connection);

/* A statement's parameter: the text if there is one, else the blob, else the number. */
struct store_value {
	int64_t number;
	const char *text;
	const void *blob;
};

#define VALUES(...)   ((const struct store_value[]){ __VA_ARGS__ })
#define NUMBER(value) ((struct store_value){ .number = (int64_t)(value) })
#define TEXT(value)   ((struct store_value){ .text = (value) ? (value) : "" })
#define BLOB(bytes)                                          \
	((struct store_value){ (int64_t)(bytes).count, NULL, \
			       (bytes).count ? (void *)(bytes).items : "" })

/* Start the string constant @sql, with as many @values as it has parameters. NULL on failure. */
sqlite3_stmt *store_query(struct store_connection *connection, const char *sql,
			  const struct store_value *values);

/* Move to the next row of @query, if there is one. */
bool store_step(struct store_connection *connection, sqlite3_stmt *query);

struct store_cursor store_column_cursor(sqlite3_stmt *row, int column);

/* Run such a statement, and return the first value of its first row, or 0. */
int64_t store_number(struct store_connection *connection, const char *sql,
		     const struct store_value *values);

/* Run statements that have no parameters, as they are. */
void store_execute(struct store_connection *connection, const char *sql);

/*
 * Readers share a lock, and the writer changes the main file only while it has that lock alone.
 * @type is F_RDLCK, F_WRLCK or F_UNLCK. False if others held it for all of @milliseconds.
 */
bool store_lock_main_file(struct store_connection *connection, short type, int milliseconds);

#endif
