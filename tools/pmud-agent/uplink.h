/* Where the stream goes, and the backlog that it has not taken yet. */
#ifndef AGENT_UPLINK_H
#define AGENT_UPLINK_H

#include "measure/target.h"
#include "records/queue.h"

enum { LINK_LONGEST_TEXT = 12000 };

#define TEXTS(...) ((const char *const[]){ __VA_ARGS__, NULL })

struct link {
	int fd;
	int flags;	  /* As the descriptor had them. */
	const char *path; /* Of a file that is ours to empty or remove, until the first write. */
	bool created;
	bool is_socket;
	int error;	       /* From then on, everything is thrown away. */
	struct target *target; /* Its signals are heeded while we wait. */
	uint8_t *bytes;
	size_t start;
	size_t end;
};

/*
 * Open @path, or take standard output for NULL or "-" and leave standard error in its place.
 * Explains and exits if a stream cannot go there.
 */
void link_open(struct link *link, const char *path, struct target *target);

/* Room for @size more bytes of the stream. If the backlog is full, this waits. */
uint8_t *link_extend(struct link *link, size_t size);

/* Add a record: @size bytes of @fields, @texts up to a NULL, and @trailer. Any may be NULL. */
void link_add(struct link *link, uint32_t type, uint16_t misc, const void *fields, size_t size,
	      const char *const *texts, const struct record_trailer *trailer);

/* Whether the backlog has room only for what must not be lost. */
bool link_is_crowded(const struct link *link);

/* Write until the backlog is empty, and return true, or until CLOCK_MONOTONIC shows @until. */
bool link_flush(struct link *link, int64_t until);

/* Write all of the backlog. After a signal, a link that stands still is given up. */
void link_finish(struct link *link);

/* Returns NULL, or a message to free. A reader that has gone is no fault. */
char *link_close(struct link *link);

#endif
