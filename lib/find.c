/* Finding CPUs and events. */
#include "bits.h"
#include "code_index.h"
#include "name.h"
#include "name_hash.h"

#define HAS_SLOTS(cpu) (READS_INDEX && (cpu)->slot_mask)

static const char *model_of(const char *id)
{
	const char *slash = memchr(id, '/', strlen(id));

	return slash ? slash + 1 : id;
}

enum pmudb_status pmudb_check_tables(const struct pmudb *db)
{
	return db->version == PMUDB_TABLE_VERSION ? PMUDB_OK : PMUDB_ERR_VERSION;
}

const struct pmudb_cpu *pmudb_find_cpu(const struct pmudb *db, const char *name)
{
	const struct pmudb_cpu *by_id = NULL;
	const struct pmudb_cpu *by_model = NULL;
	size_t length = strlen(name);
	size_t models = 0;

	for (size_t i = 0; i < pmudb_cpu_count(db); i++) {
		const struct pmudb_cpu *cpu = pmudb_cpu_at(db, i);
		const char *id = pmudb_text(cpu, cpu->id);

		if (pmu_name_equals(id, name, length))
			return cpu;
		if (!by_id && pmudb__name_matches(id, name, length))
			by_id = cpu;
		if (pmudb__name_matches(model_of(id), name, length)) {
			by_model = cpu;
			models++;
		}
	}
	if (by_id)
		return by_id;
	return models == 1 ? by_model : NULL;
}

/* A slot holds a row's number plus one, or 0. Without an index, it is as if each row had one. */
static uint32_t slot_at(const struct pmudb_cpu *cpu, uint32_t at)
{
	if (HAS_SLOTS(cpu))
		return PMUDB_ARRAY(cpu, uint32_t, slots)[cpu->first_slot + (at & cpu->slot_mask)];
	return at < cpu->event_count + cpu->member_count + cpu->alias_count ? at + 1 : 0;
}

/* Names that match share a hash, and so a run of slots. */
const struct pmudb_event *pmudb__find_name(const struct pmudb_cpu *cpu, const char *name,
					   size_t length)
{
	const struct pmudb_event *rows = pmudb_event_at(cpu, 0);
	const struct pmudb_event *found = NULL;

	for (uint32_t at = HAS_SLOTS(cpu) ? pmu_name_hash(name, length) : 0; slot_at(cpu, at);
	     at++) {
		const struct pmudb_event *row = rows + slot_at(cpu, at) - 1;
		const char *known = pmudb_text(cpu, row->name);

		if (pmu_name_equals(known, name, length)) {
			found = row;
			break;
		}
		if (!found && pmudb__name_matches(known, name, length))
			found = row;
	}

	bool is_alias = found && found >= rows + cpu->event_count + cpu->member_count;

	return is_alias ? found + found->link : found;
}

const struct pmudb_event *pmudb_find_event(const struct pmudb_cpu *cpu, const char *name)
{
	return pmudb__find_name(cpu, name, strlen(name));
}

const struct pmudb_event *pmudb_find_code(const struct pmudb_cpu *cpu, uint64_t code,
					  unsigned counter)
{
	const struct pmudb_event *first = pmudb_event_at(cpu, 0);
	struct candidates rows = rows_with_code(cpu, code);

	for (; counter < PMUDB_MAX_COUNTERS && rows.next < rows.end; rows.next++) {
		const struct pmudb_event *row = first + ENTRY_ROW(entry_at(&rows, rows.next));

		if (row->code == code && pmudb_traits_of(cpu, row)->counters & BIT(counter))
			return row;
	}
	return NULL;
}

const struct pmudb_event *pmudb_native_event(const struct pmudb_cpu *cpu,
					     const struct pmudb_event *event)
{
	const struct pmudb_group *group = pmudb_group_of(cpu, event);

	if (!group || !group->number)
		return event;
	return pmudb_event_at(cpu,
			      group->events[lowest_bit(pmudb_traits_of(cpu, event)->counters)]);
}
