#include "paths.h"

#include "distinct_hash.h"

/* Damaged code must not hold us up. The longest real functions need a few thousand steps. */
enum { MOST_STEPS = 16384, MOST_WAITING = 1024 };

struct explorer {
	struct unwind_file *file;
	struct arena memory;
	struct index visited;
	VECTOR(struct path) waiting;
};

static bool visit_first(struct explorer *explorer, uint64_t address)
{
	uint32_t *row = index_put(&explorer->visited, &explorer->memory,
				  distinct_hash((uint32_t)address), hashes_suffice, NULL);
	const bool first = *row == NO_ROW;

	*row = 0;
	return first;
}

static size_t find_store(const struct path *path, struct value address)
{
	size_t i = 0;

	while (i < path->store_count && !value_equals(path->stores[i].address, address))
		i++;
	return i;
}

static struct value load(const struct path *path, unsigned number, struct value address)
{
	const size_t i = find_store(path, address);

	if (i < path->store_count)
		return path->stores[i].value;

	/* A prologue may save by the stack pointer what is restored by the frame pointer. */
	for (const struct store *at = path->stores; at < path->stores + path->store_count; at++)
		if (value_is(at->value, number) && at->address.base != address.base)
			return at->value;

	/* With a full list, a store to this address may have been missed. */
	return i < MOST_STORES ? value_at(address) : value_of(REGISTER_UNKNOWN);
}

static bool is_kept(const struct arch *arch, unsigned number)
{
	for (size_t i = 0; i < arch->kept_count; i++)
		if (arch->kept[i] == number)
			return true;
	return false;
}

/* Only what a frame is made of is remembered. */
static void store(const struct arch *arch, struct path *path, unsigned number, struct value address)
{
	const size_t i = find_store(path, address);
	const bool of_frame = number == arch->link || number == arch->sp || is_kept(arch, number);
	const bool in_stack = address.base == arch->sp || is_kept(arch, address.base);

	if (i == MOST_STORES || (i == path->store_count && !(of_frame && in_stack)))
		return;
	path->stores[i] = (struct store){ address, path->registers[number] };
	path->store_count += i == path->store_count;
}

static struct value result_of(const struct path *path, const struct effect *effect)
{
	const struct value source = path->registers[effect->source];

	switch (effect->kind) {
	case EFFECT_ADD:
		return value_plus(source, effect->number);
	case EFFECT_OR:
		if (effect->number && !value_is_near(source, REGISTER_ZERO))
			return value_of(REGISTER_UNKNOWN);
		return value_plus(source, effect->number & ~source.offsets[0]);
	case EFFECT_LOAD:
		return load(path, effect->subject, value_plus(source, effect->number));
	default:
		return value_sum(source, path->registers[effect->number],
				 effect->kind == EFFECT_SUM ? 1 : -1);
	}
}

/* False if it saves a spent link register, as only the prologue of another function would. */
static bool apply(const struct arch *arch, struct path *path, const struct instruction *instruction)
{
	for (size_t i = 0; i < instruction->effect_count; i++) {
		const struct effect *effect = &instruction->effects[i];

		if (effect->subject == arch->link && path->link_is_spent) {
			if (effect->kind == EFFECT_STORE)
				return false;
			path->link_is_spent = false;
		}
		if (effect->kind == EFFECT_STORE)
			store(arch, path, effect->subject,
			      value_plus(path->registers[effect->source], effect->number));
		else if (effect->subject < REGISTER_COUNT)
			path->registers[effect->subject] = result_of(path, effect);
		if (effect->kind == EFFECT_ADD && effect->subject == arch->kept[0] &&
		    effect->source == arch->sp)
			path->set_frame_pointer = true;
	}
	return true;
}

/*
 * A call that never returns is followed by another function. Since the link register is lost here,
 * that function's return is not taken for ours.
 */
static void call(const struct arch *arch, struct path *path, const struct instruction *instruction)
{
	const bool only_asks_address = instruction->target == path->address;

	path->link_is_spent = !only_asks_address;
	for (unsigned i = 0; i < REGISTER_COUNT; i++)
		if (only_asks_address ? i == arch->link : !(arch->preserved >> i & 1))
			path->registers[i] = value_of(REGISTER_UNKNOWN);
}

static void fork_path(struct explorer *explorer, const struct path *path, uint64_t address)
{
	if (explorer->waiting.count == MOST_WAITING)
		return;

	struct path *other = VECTOR_ADD(&explorer->memory, explorer->waiting);

	*other = *path;
	other->address = address;
}

static bool follow(struct explorer *explorer, struct path *path, path_visit *visit, void *search)
{
	const struct arch *arch = explorer->file->arch;

	while (explorer->visited.count < MOST_STEPS && visit_first(explorer, path->address)) {
		struct instruction instruction = { 0 };

		if (visit(search, path, NULL))
			return true;
		arch->decode(explorer->file, path->address, &instruction);
		if (!instruction.size || instruction.flow == FLOW_STOP)
			return false;
		path->address += instruction.size;
		if (instruction.flow == FLOW_LIKELY_BRANCH)
			fork_path(explorer, path, path->address);
		if (!apply(arch, path, &instruction))
			return false;

		switch (instruction.flow) {
		case FLOW_ON:
			break;
		case FLOW_BRANCH:
			fork_path(explorer, path, instruction.target);
			break;
		case FLOW_LIKELY_BRANCH:
		case FLOW_JUMP:
			path->address = instruction.target;
			break;
		case FLOW_CALL:
			call(arch, path, &instruction);
			break;
		case FLOW_RETURN_OR_ON:
			if (visit(search, path, &instruction))
				return true;
			break;
		default:
			return visit(search, path, &instruction);
		}
	}
	return false;
}

bool paths_follow(struct unwind_file *file, uint64_t address, bool has_link, path_visit *visit,
		  void *search)
{
	struct explorer explorer = { .file = file };
	struct path path = { .address = address, .link_is_spent = !has_link };
	bool ended;

	for (unsigned i = 0; i < REGISTER_LIMIT; i++)
		path.registers[i] = value_of(i);
	if (!has_link)
		path.registers[file->arch->link] = value_of(REGISTER_UNKNOWN);
	while (!(ended = follow(&explorer, &path, visit, search)) && explorer.waiting.count)
		path = explorer.waiting.items[--explorer.waiting.count];
	arena_clear(&explorer.memory);
	return ended;
}
