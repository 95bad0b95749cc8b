/* Resolving unit masks. */
#include "name.h"

static const struct pmudb_mask_entry *find_entry(const struct pmudb_cpu *cpu,
						 const struct pmudb_mask *mask, const char *name,
						 size_t length)
{
	const struct pmudb_mask_entry *entry = pmudb_entries_of(cpu, mask);
	const struct pmudb_mask_entry *found = NULL;

	for (size_t left = length ? mask->entry_count : 0; left; left--, entry++) {
		if (pmu_name_equals(pmudb_text(cpu, entry->name), name, length))
			return entry;
		if (!found && pmudb__name_matches(pmudb_text(cpu, entry->name), name, length))
			found = entry;
	}
	return found;
}

/* Whether @entry means more than its value, so that an OR with it would count something else. */
static bool needs_its_name(const struct pmudb_cpu *cpu, const struct pmudb_mask *mask,
			   const struct pmudb_mask_entry *entry)
{
	const struct pmudb_mask_entry *other = pmudb_entries_of(cpu, mask);

	if (entry->name && entry->extra & ~PMUDB_EXTRA_PEBS)
		return true;
	for (size_t left = mask->entry_count; left; left--, other++)
		if (other != entry && other->value == entry->value && (other->name || entry->name))
			return true;
	return false;
}

static enum pmudb_status match_or(const struct pmudb_cpu *cpu, const struct pmudb_mask *mask,
				  uint32_t value)
{
	const struct pmudb_mask_entry *entry = pmudb_entries_of(cpu, mask);
	uint32_t covered = 0;
	uint32_t plain = 0;

	for (size_t left = mask->entry_count; left; left--, entry++) {
		if (entry->value & ~value || !(entry->value & ~plain))
			continue;
		covered |= entry->value;
		if (!needs_its_name(cpu, mask, entry))
			plain |= entry->value;
	}
	if (!value || covered != value)
		return PMUDB_ERR_INVALID_MASK;
	return plain == value ? PMUDB_OK : PMUDB_ERR_AMBIGUOUS_MASK;
}

/* Sets *@selected to the first entry with @value, or to NULL for an OR of several. */
static enum pmudb_status match_value(const struct pmudb_cpu *cpu, const struct pmudb_mask *mask,
				     uint32_t value, const struct pmudb_mask_entry **selected)
{
	const struct pmudb_mask_entry *entry = pmudb_entries_of(cpu, mask);

	*selected = NULL;
	for (size_t left = mask->entry_count; left; left--, entry++) {
		if (entry->value != value)
			continue;
		if (!*selected)
			*selected = entry;
		else if (entry->name || (*selected)->name)
			return PMUDB_ERR_AMBIGUOUS_MASK;
	}
	if (*selected)
		return PMUDB_OK;
	return mask->type == PMUDB_MASK_BITMASK ? match_or(cpu, mask, value)
						: PMUDB_ERR_INVALID_MASK;
}

static void select_row(struct pmudb_request *request, const struct pmudb_event *row)
{
	if (row != request->event)
		request->code = row->code;
	request->event = row;
}

enum pmudb_status pmudb_set_mask(const struct pmudb_cpu *cpu, struct pmudb_request *request,
				 uint32_t value)
{
	request->unit_mask = value;
	for (const struct pmudb_event *row = request->event; row; row = pmudb_next_choice(row)) {
		enum pmudb_status status =
			match_value(cpu, pmudb_mask_of(cpu, row), value, &request->entry);

		if (status != PMUDB_ERR_INVALID_MASK) {
			select_row(request, row);
			return status;
		}
	}
	return PMUDB_ERR_INVALID_MASK;
}

enum pmudb_status pmudb_set_named_mask(const struct pmudb_cpu *cpu, struct pmudb_request *request,
				       const char *name, size_t length)
{
	if (memchr(name, '\0', length))
		return PMUDB_ERR_UNKNOWN_MASK;
	for (const struct pmudb_event *row = request->event; row; row = pmudb_next_choice(row)) {
		request->entry = find_entry(cpu, pmudb_mask_of(cpu, row), name, length);
		if (request->entry) {
			request->unit_mask = request->entry->value;
			select_row(request, row);
			return PMUDB_OK;
		}
	}
	return PMUDB_ERR_UNKNOWN_MASK;
}

enum pmudb_status pmudb_request_event(const struct pmudb_cpu *cpu, const struct pmudb_event *event,
				      struct pmudb_request *request)
{
	const struct pmudb_mask *mask = pmudb_mask_of(cpu, event);
	const char *name = pmudb_text(cpu, mask->default_name);

	*request = (struct pmudb_request){
		.event = event,
		.code = event->code,
		.unit_mask = mask->default_value,
		.kernel = true,
		.user = true,
	};
	if (!*name)
		return match_value(cpu, mask, mask->default_value, &request->entry);
	request->entry = find_entry(cpu, mask, name, strlen(name));
	return PMUDB_OK;
}
