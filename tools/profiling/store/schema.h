/* The store's tables, and its formats. */
#ifndef STORE_SCHEMA_H
#define STORE_SCHEMA_H

#include "connection.h"

#define STORE_FORMAT 2

/* The store's format, or 0 for an empty file. Anything that we cannot read is a failure. */
unsigned store_format(struct store_connection *connection);

/*
 * Go from @format to today's, in a transaction that stays open. So the change appears with the
 * next commit or never, and a new store is never without its first recording.
 */
void store_migrate(struct store_connection *connection, unsigned format);

#endif
