#include "pack.h"

#include "bits.h"
#include "name.h"
#include "name_hash.h"

struct string_key {
	const struct packer *packer;
	struct text text;
};

static bool is_string(const void *key, uint32_t offset)
{
	const struct string_key *wanted = key;

	return pmu_name_equals(wanted->packer->strings.items + offset, wanted->text.start,
			       wanted->text.length);
}

static uint32_t pack_string(struct packer *packer, struct text text)
{
	uint32_t offset = (uint32_t)packer->strings.count;

	if (!text.length)
		return 0;
	if (packer->options->share_strings) {
		uint32_t *known = index_put(&packer->string_index, packer->arena,
					    index_hash(text.start, text.length), is_string,
					    &(struct string_key){ packer, text });

		if (*known != NO_ROW)
			return *known;
		*known = offset;
	}

	char *copy = VECTOR_EXTEND(packer->arena, packer->strings, text.length + 1);

	*(char *)mempcpy(copy, text.start, text.length) = '\0';
	return offset;
}

static void expect_string(const struct packer *packer, struct text text)
{
	index_prefetch(&packer->string_index, text.start, text.length);
}

static uint32_t pack_prose(struct packer *packer, struct text text)
{
	return packer->options->no_descriptions ? 0 : pack_string(packer, text);
}

static uint32_t pack_mask(struct packer *packer, const struct model *model, struct mask_decl *mask)
{
	if (mask->packed != NO_ROW)
		return mask->packed;

	struct pmudb_mask row = { (uint32_t)packer->mask_entries.count, mask->entry_count,
				  mask->default_value, pack_string(packer, mask->default_name),
				  mask->type };

	for (size_t i = 0; i < mask->entry_count; i++) {
		const struct entry_decl *entry = &model->entries.items[mask->first_entry + i];
		struct pmudb_mask_entry packed = { .value = entry->value, .extra = entry->extra };

		packed.name = pack_string(packer, entry->name);
		packed.description = pack_prose(packer, entry->description);
		*VECTOR_ADD(packer->arena, packer->mask_entries) = packed;
	}
	mask->packed = (uint32_t)packer->masks.count;
	*VECTOR_ADD(packer->arena, packer->masks) = row;
	return mask->packed;
}

static void pack_extras(struct packer *packer, const struct event_extras *extras,
			struct pmudb_traits *row)
{
	size_t first_word = packer->words.count;

	*row = extras->row;
	for (const struct trait *trait = trait_table; extras->values.count && trait->tag; trait++) {
		VECTOR_EACH(value, extras->values) {
			if (value->trait == trait && trait->type == TRAIT_TEXT)
				trait_set(row, trait, pack_string(packer, value->text));
			else if (value->trait == trait)
				*VECTOR_ADD(packer->arena, packer->words) = value->word;
		}
	}
	row->note = pack_prose(packer, extras->note);
	if (packer->words.count > first_word)
		row->first_word = (uint32_t)first_word;
	if (row->msr_count)
		row->msr = (uint32_t)packer->words.items[packer->words.count - row->msr_count];
}

_Static_assert(sizeof(struct pmudb_traits) == 56, "rows are compared as bytes, so need no padding");

static uint32_t pack_traits(struct packer *packer, struct model *model,
			    const struct event_decl *event)
{
	struct pmudb_traits traits = { 0 };

	if (event->extras)
		pack_extras(packer, event->extras, &traits);
	traits.counters = event->counters;
	traits.listed_counters = event->listed_counters;
	traits.ext = pack_string(packer, event->ext);
	traits.flags = event->flags;
	if (event->mask != NO_ROW)
		traits.mask = pack_mask(packer, model, &model->masks.items[event->mask]);

	uint32_t *row = map_obtain(packer->arena, &packer->traits_rows, &traits, sizeof(traits),
				   sizeof(*row), NULL);

	if (!*row) {
		*row = (uint32_t)packer->traits.count;
		*VECTOR_ADD(packer->arena, packer->traits) = traits;
	}
	return *row;
}

static void index_name(struct packer *packer, const struct pmudb_cpu *cpu, struct text name,
		       size_t row)
{
	if (!cpu->slot_mask)
		return;

	uint32_t *slots = packer->slots.items + cpu->first_slot;
	uint32_t at = pmu_name_hash(name.start, name.length);

	while (slots[at & cpu->slot_mask])
		at++;
	slots[at & cpu->slot_mask] = (uint32_t)row + 1;
}

static void expect_name(const struct packer *packer, const struct pmudb_cpu *cpu, struct text name)
{
	const uint32_t *slots = packer->slots.items + cpu->first_slot;

	expect_string(packer, name);
	if (cpu->slot_mask >= INDEX_CACHED_BYTES / sizeof(*slots))
		__builtin_prefetch(&slots[pmu_name_hash(name.start, name.length) & cpu->slot_mask]);
}

/* At most half of the slots are in use, which keeps searches short and makes each one end. */
static void add_slots(struct packer *packer, struct pmudb_cpu *cpu, size_t names)
{
	size_t count = 1;

	while (count < 2 * names && !packer->options->no_name_index)
		count *= 2;
	cpu->first_slot = (uint32_t)packer->slots.count;
	cpu->slot_mask = (uint32_t)count - 1;
	memset(VECTOR_EXTEND(packer->arena, packer->slots, count), 0, count * sizeof(uint32_t));
}

static void pack_events(struct packer *packer, struct model *model, struct pmudb_cpu *cpu)
{
	size_t count = model->events.count;
	uint32_t group_base = (uint32_t)packer->groups.count - 1;
	struct pmudb_event *rows =
		VECTOR_EXTEND(packer->arena, packer->events, count + model->aliases.count);
	size_t text_bytes = 0;

	for (size_t i = 0; i < count; i++)
		text_bytes += model->events.items[i].name.length +
			      model->events.items[i].description.length;
	VECTOR_EXPECT(packer->arena, packer->strings, text_bytes / 2 + count);
	add_slots(packer, cpu, count + model->aliases.count);
	if (packer->options->share_strings)
		index_reserve(&packer->string_index, packer->arena, 2 * count);
	/* Names stay together in the pool, so that look-ups touch little of it. */
	for (size_t i = 0; i < count; i++) {
		const struct event_decl *event = &model->events.items[i];

		if (i + INDEX_LOOKAHEAD < count)
			expect_name(packer, cpu, event[INDEX_LOOKAHEAD].name);
		rows[i] = (struct pmudb_event){
			.code = event->code,
			.name = pack_string(packer, event->name),
			.minimum = event->minimum,
			.group = event->group ? group_base + event->group : 0,
			.link = event->next == NO_ROW ? 0 : (int32_t)(event->next - i),
		};
		if (!event->is_repeat)
			index_name(packer, cpu, event->name, i);
	}
	for (size_t i = 0; i < model->aliases.count; i++) {
		const struct alias_decl *alias = &model->aliases.items[i];

		rows[count + i] = (struct pmudb_event){
			.name = pack_string(packer, alias->name),
			.link = (int32_t)alias->event - (int32_t)(count + i),
		};
		index_name(packer, cpu, alias->name, count + i);
	}
	for (size_t i = 0; i < count; i++) {
		const struct event_decl *event = &model->events.items[i];

		if (i + INDEX_LOOKAHEAD < count)
			expect_string(packer, event[INDEX_LOOKAHEAD].description);
		rows[i].description = pack_prose(packer, event->description);
		rows[i].traits = pack_traits(packer, model, event);
	}
}

static void pack_metric(struct packer *packer, const struct metric_decl *metric)
{
	struct pmudb_metric row = metric->row;

	row.name = pack_string(packer, metric->name);
	row.groups = pack_string(packer, metric->groups);
	row.formula = pack_prose(packer, metric->formula);
	row.unit = pack_string(packer, metric->unit);
	row.description = pack_prose(packer, metric->description);
	row.first_step = (uint32_t)packer->steps.count;
	VECTOR_EACH(operand, metric->operands)
		*VECTOR_ADD(packer->arena, packer->steps) =
			pack_string(packer, (*operand)->operand);
	memcpy(VECTOR_EXTEND(packer->arena, packer->steps, row.step_count), metric->steps.items,
	       row.step_count * sizeof(uint32_t));
	*VECTOR_ADD(packer->arena, packer->metrics) = row;
}

void packer_add(struct packer *packer, struct model *model)
{
	const struct identity *identity = &model->identity;
	struct pmudb_cpu cpu = {
		.counters = low_bits(identity->counter_count),
		.fixed_counters = identity->fixed_counters,
		.index = (uint32_t)packer->cpus.count,
		.first_event = (uint32_t)packer->events.count,
		.event_count = (uint32_t)model->native_count,
		.member_count = (uint32_t)(model->events.count - model->native_count),
		.alias_count = (uint32_t)model->aliases.count,
		.counter_count = (uint8_t)identity->counter_count,
		.kind = (uint8_t)identity->kind,
		.event_bits = (uint8_t)identity->event_bits,
		.layout_assumed = identity->layout_assumed,
		.mask_bits = (uint16_t)identity->mask_bits,
		.has_code_index = packer->options->index_codes,
	};

	/* One by one, because C leaves the order within an initialiser open. */
	cpu.id = pack_string(packer, text_of(model->id));
	cpu.title = pack_string(packer, identity->title);
	cpu.default_spec = pack_string(packer, identity->default_spec);
	cpu.detect = pack_string(packer,
				 (struct text){ identity->detect.items, identity->detect.count });
	cpu.manual = pack_prose(packer, identity->manual);
	cpu.note = pack_prose(packer, identity->note);
	cpu.device = pack_string(packer, identity->device);

	pack_events(packer, model, &cpu);
	VECTOR_EACH(group, model->groups) {
		group->row.name = pack_string(packer, group->name);
		*VECTOR_ADD(packer->arena, packer->groups) = group->row;
	}
	if (cpu.has_code_index)
		pack_codes(packer, &cpu);
	cpu.first_metric = (uint32_t)packer->metrics.count;
	VECTOR_EACH(metric, model->metrics.declared.values)
		if (((const struct metric_decl *)*metric)->row.step_count)
			pack_metric(packer, *metric);
	cpu.metric_count = (uint32_t)packer->metrics.count - cpu.first_metric;
	*VECTOR_ADD(packer->arena, packer->cpus) = cpu;
}

/* Row 0 of most arrays means "none", and it spares generated C an empty array. */
void packer_start(struct packer *packer, struct arena *arena, const struct load_options *options)
{
	*packer = (struct packer){ .arena = arena, .options = options };
	*VECTOR_ADD(arena, packer->events) = (struct pmudb_event){ 0 };
	*VECTOR_ADD(arena, packer->traits) = (struct pmudb_traits){ 0 };
	*VECTOR_ADD(arena, packer->groups) = (struct pmudb_group){ 0 };
	*VECTOR_ADD(arena, packer->words) = 0;
	*VECTOR_ADD(arena, packer->masks) = (struct pmudb_mask){ .entry_count = 1 };
	*VECTOR_ADD(arena, packer->mask_entries) = (struct pmudb_mask_entry){ 0 };
	*VECTOR_ADD(arena, packer->metrics) = (struct pmudb_metric){ 0 };
	*VECTOR_ADD(arena, packer->steps) = 0;
	*VECTOR_ADD(arena, packer->strings) = '\0';
}
