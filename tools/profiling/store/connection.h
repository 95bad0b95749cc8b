/* The writer's hold on the database: its lock, its statements and its first error. */
#ifndef STORE_CONNECTION_H
#define STORE_CONNECTION_H

#include <stdint.h>

#include "store.h"

struct store_connection {
	sqlite3 *db;
	char *path;
	char *error;
	int lock;
	struct prepared *statements;
};

/* Lock @directory and open its store, making both if need be. A failure sets the error. */
void store_connect(struct store_connection *connection, const char *directory);

void store_disconnect(struct store_connection *connection);

/* A statement's parameter: the text if there is one, else the blob if there is one, else a number.
 */
struct store_value {
	int64_t number;
	const char *text;
	const void *blob;
};

#define NUMBER(value) ((struct store_value){ .number = (int64_t)(value) })
#define TEXT(value)   ((struct store_value){ .text = (value) ? (value) : "" })
#define BLOB(bytes, count) \
	((struct store_value){ (int64_t)(count), NULL, (count) ? (void *)(bytes) : "" })

/*
 * Run the string constant @sql, in a transaction that begins if none is open, with as many @values
 * as it has parameters. Returns the first value of its first row, or 0.
 */
int64_t store_run(struct store_connection *connection, const char *sql,
		  const struct store_value *values);

#define STORE_RUN(connection, sql, ...) \
	store_run(connection, sql, (const struct store_value[]){ __VA_ARGS__ })

/* Run statements that have no parameters, as they are. */
void store_execute(struct store_connection *connection, const char *sql);

/* Commit the open transaction, if there is one. */
void store_end_transaction(struct store_connection *connection);

#endif
