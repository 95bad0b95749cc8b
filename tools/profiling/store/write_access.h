/* How the one writer opens the database and commits, so that readers and the disk suffer no harm.
 */
#ifndef STORE_WRITE_ACCESS_H
#define STORE_WRITE_ACCESS_H

#include "connection.h"

struct write_access {
	struct store_connection connection;
	int directory; /* It is locked against other writers. */
	int log_pages;
	unsigned format; /* When it was opened. */
};

/* Lock @directory and make its store's file private, creating both if need be. */
void write_access_claim(struct write_access *access, const char *directory);

/* Open the database. If it is @exclusive, no SQLite but ours and reader.h can read it meanwhile. */
void write_access_open(struct write_access *access, bool exclusive);

/* Like store_number(), in a transaction that begins if none is open. */
int64_t write_access_run(struct write_access *access, const char *sql,
			 const struct store_value *values);

/* Commit the open transaction, if there is one. */
void write_access_commit(struct write_access *access);

/* Between transactions: give back the room that was taken for a commit that failed. */
void write_access_free_reserve(struct write_access *access);

/* Whether the disk has fewer than @bytes free, beyond what the log needs. */
bool write_access_lacks_room(const struct write_access *access, uint64_t bytes);

/* Close the database, which may be opened again; or do that and give up the directory. */
void write_access_close(struct write_access *access);
void write_access_release(struct write_access *access);

#endif
