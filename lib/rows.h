/*
 * The accessors of pmudb/table.h. Code that is linked with this very library may include them, to
 * have them inlined; everything else calls the copies that rows.c makes.
 */
#ifndef LIB_ROWS_H
#define LIB_ROWS_H

#include <pmudb.h>

#ifndef ACCESSOR
#define ACCESSOR extern inline __attribute__((gnu_inline))
#endif

ACCESSOR const struct pmudb *pmudb_of(const struct pmudb_cpu *cpu)
{
	return (const struct pmudb *)(const void *)(cpu - cpu->index) - 1;
}

#define PMUDB_ARRAY(cpu, type, name) \
	((const type *)(const void *)((const char *)pmudb_of(cpu) + pmudb_of(cpu)->name))

ACCESSOR const char *pmudb_text(const struct pmudb_cpu *cpu, uint32_t offset)
{
	return PMUDB_ARRAY(cpu, char, strings) + offset;
}

ACCESSOR const struct pmudb_cpu *pmudb_cpu_at(const struct pmudb *db, size_t index)
{
	if (db->version != PMUDB_TABLE_VERSION)
		return NULL;
	return (const struct pmudb_cpu *)(const void *)(db + 1) + index;
}

ACCESSOR const struct pmudb_event *pmudb_event_at(const struct pmudb_cpu *cpu, size_t index)
{
	return PMUDB_ARRAY(cpu, struct pmudb_event, events) + cpu->first_event + index;
}

ACCESSOR const struct pmudb_event *pmudb_next_choice(const struct pmudb_event *event)
{
	return event->link ? event + event->link : NULL;
}

ACCESSOR const struct pmudb_traits *pmudb_traits_of(const struct pmudb_cpu *cpu,
						    const struct pmudb_event *event)
{
	return PMUDB_ARRAY(cpu, struct pmudb_traits, traits) + event->traits;
}

ACCESSOR const uint64_t *pmudb_words_of(const struct pmudb_cpu *cpu,
					const struct pmudb_traits *traits)
{
	return PMUDB_ARRAY(cpu, uint64_t, words) + traits->first_word;
}

ACCESSOR const struct pmudb_group *pmudb_group_of(const struct pmudb_cpu *cpu,
						  const struct pmudb_event *event)
{
	return event->group ? PMUDB_ARRAY(cpu, struct pmudb_group, groups) + event->group : NULL;
}

ACCESSOR const struct pmudb_mask *pmudb_mask_of(const struct pmudb_cpu *cpu,
						const struct pmudb_event *event)
{
	return PMUDB_ARRAY(cpu, struct pmudb_mask, masks) + pmudb_traits_of(cpu, event)->mask;
}

ACCESSOR const struct pmudb_mask_entry *pmudb_entries_of(const struct pmudb_cpu *cpu,
							 const struct pmudb_mask *mask)
{
	return PMUDB_ARRAY(cpu, struct pmudb_mask_entry, mask_entries) + mask->first_entry;
}

ACCESSOR size_t pmudb_cpu_count(const struct pmudb *db)
{
	return db->version == PMUDB_TABLE_VERSION ? db->cpu_count : 0;
}

ACCESSOR const char *pmudb_cpu_id(const struct pmudb_cpu *cpu)
{
	return pmudb_text(cpu, cpu->id);
}

ACCESSOR size_t pmudb_event_count(const struct pmudb_cpu *cpu)
{
	return cpu->event_count;
}

ACCESSOR const char *pmudb_event_name(const struct pmudb_cpu *cpu, const struct pmudb_event *event)
{
	return pmudb_text(cpu, event->name);
}

ACCESSOR const char *pmudb_event_description(const struct pmudb_cpu *cpu,
					     const struct pmudb_event *event)
{
	return pmudb_text(cpu, event->description);
}

#endif
