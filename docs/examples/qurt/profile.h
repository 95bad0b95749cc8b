#ifndef PROFILE_H
#define PROFILE_H

#include <pmudb/record.h>

enum profile_region { PROFILE_FILTER, PROFILE_TRANSFORM };

/* The stream goes to @write, which is called from profile_drain() and profile_stop(). */
enum pmudb_status profile_start(void (*write)(void *context, const void *bytes, size_t length));
void profile_begin(enum profile_region region);
void profile_end(enum profile_region region);

/* For a timer's handler that knows where it interrupted. Regions need no ticks. */
void profile_tick(uintptr_t pc, uintptr_t link_register);
void profile_drain(void);
void profile_stop(void);

#endif
