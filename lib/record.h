/*
 * What the recorder's two halves share.
 *
 * Each shared word has one writer, so no target needs an atomic read-modify-write. Wider values
 * are guarded by a count of changes, which is odd during one.
 */
#ifndef LIB_RECORD_H
#define LIB_RECORD_H

#include <pmudb/record.h>

#define ACQUIRE(word)	     __atomic_load_n(&(word), __ATOMIC_ACQUIRE)
#define PUBLISH(word, value) __atomic_store_n(&(word), value, __ATOMIC_RELEASE)

/* A slot of the buffer. The gains follow. */
enum { SLOT_PC, SLOT_RETURN_ADDRESS, SLOT_GAINS };

/* A drain frees a slot by moving past it. One stays empty, to tell a full ring from an empty. */
static inline uintptr_t *slot_after(const struct pmudb_recorder *recorder, uintptr_t *slot)
{
	uintptr_t *next = slot + SLOT_GAINS + recorder->count;

	return next > recorder->last_slot ? recorder->config->buffer : next;
}

/* Whether all that was read since @changes held @before belongs together. */
static inline bool is_unchanged(const uint32_t *changes, uint32_t before)
{
	__atomic_thread_fence(__ATOMIC_ACQUIRE);
	return !(before & 1) && __atomic_load_n(changes, __ATOMIC_RELAXED) == before;
}

#endif
