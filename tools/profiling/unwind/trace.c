/* Rules from reading instructions. */
#include "paths.h"

/* How far back, and how often, to look for a prologue where no symbol says where to start. */
enum { LONGEST_LOOK_BACK = 32768, MOST_PROLOGUES = 4 };
enum { LONGEST_PROLOGUE = 32 }; /* In instructions. */

struct search {
	const struct arch *arch;
	struct rule *rule;
	bool to_stub;

	uint64_t address;
	bool needs_saved_link;
	bool reached;
	struct rule after_switch;
};

/* Where a path that leaves by a register returns to. */
static struct value return_address(const struct search *search, const struct path *path,
				   const struct instruction *leaving)
{
	const struct value link = path->registers[search->arch->link];
	const struct value through = path->registers[leaving->through];
	const struct value sp = path->registers[search->arch->sp];

	if (leaving->flow == FLOW_RETURN || leaving->flow == FLOW_RETURN_OR_ON)
		return through;

	/* Unlike a switch, a tail call comes after the link register has been restored. */
	if (value_is_known(link) && (link.loads || (search->to_stub && leaving->flow == FLOW_STUB)))
		return link;

	/* MIPS16 cannot load the link register itself. */
	if (path->address & 1 && through.loads == 1 && through.base == sp.base &&
	    through.offsets[0] < sp.offsets[0])
		return through;
	return value_of(REGISTER_UNKNOWN);
}

/*
 * A saved return address lies in the frame that is left, or on POWER at the start of the caller's.
 * Otherwise the link register was restored early, and the path left by a switch.
 */
static bool has_left_frame(const struct arch *arch, struct value sp, struct value pc)
{
	if (value_is_near(sp, arch->sp) && sp.offsets[0] < 0)
		return false;
	if (pc.loads != 1 || !value_is_near(sp, pc.base))
		return true;
	return (int64_t)pc.offsets[0] - sp.offsets[0] <=
	       (arch->chain == CHAIN_BACK ? (int)back_chain_slot(arch) : -1);
}

static bool visit_for_return(void *argument, const struct path *path,
			     const struct instruction *leaving)
{
	if (!leaving)
		return false;

	const struct search *search = argument;
	const struct arch *arch = search->arch;
	const struct value pc = return_address(search, path, leaving);
	const struct value sp = path->registers[arch->sp];

	if (!value_is_known(pc) || pc.base == REGISTER_ZERO || !value_is_known(sp) ||
	    !has_left_frame(arch, sp, pc))
		return false;
	rule_set(search->rule, RULE_VALUES, sp, pc);
	for (size_t i = 0; i < arch->kept_count; i++)
		search->rule->kept[i] = path->registers[arch->kept[i]];
	search->rule->chained = !path->set_frame_pointer;
	return true;
}

bool trace_to_return(struct unwind_file *file, uint64_t address, bool exact, bool to_stub,
		     struct rule *rule)
{
	struct search search = { file->arch, rule, .to_stub = to_stub };

	return paths_follow(file, address, exact, visit_for_return, &search);
}

/* The stack pointer at the start of @path, in terms of the registers at its end. */
static struct value first_sp(const struct arch *arch, const struct path *path)
{
	unsigned base = arch->sp;

	/* alloca() on another path may have moved the stack pointer. */
	if (path->set_frame_pointer && value_is_near(path->registers[arch->kept[0]], arch->sp))
		base = arch->kept[0];
	for (size_t i = 0; i < arch->kept_count && !value_is_near(path->registers[base], arch->sp);
	     i++)
		base = arch->kept[i];
	if (!value_is_near(path->registers[base], arch->sp))
		return value_of(REGISTER_UNKNOWN);
	return value_plus(value_of(base), -(int64_t)path->registers[base].offsets[0]);
}

/* The same for another register. */
static struct value first_value(const struct arch *arch, const struct path *path, unsigned number)
{
	for (size_t i = 0; i < path->store_count; i++) {
		const struct store *store = &path->stores[i];

		if (value_is(store->value, number) && value_is_near(store->address, arch->sp))
			return value_at(
				value_plus(first_sp(arch, path), store->address.offsets[0]));
	}
	return value_of(value_is(path->registers[number], number) ? number : REGISTER_UNKNOWN);
}

static bool invert(const struct search *search, const struct path *path, struct rule *rule)
{
	const struct arch *arch = search->arch;
	const struct value sp = first_sp(arch, path);
	const struct value pc = first_value(arch, path, arch->link);

	if (!value_is_known(sp) || !value_is_known(pc) || (search->needs_saved_link && !pc.loads))
		return false;
	rule_set(rule, RULE_VALUES, sp, pc);
	for (size_t i = 0; i < arch->kept_count; i++)
		rule->kept[i] = first_value(arch, path, arch->kept[i]);
	return true;
}

static bool visit_for_address(void *argument, const struct path *path,
			      const struct instruction *leaving)
{
	struct search *search = argument;

	if (!leaving && path->address == search->address) {
		search->reached = true;
		return invert(search, path, search->rule);
	}

	/* The cases of a switch cannot be found, but they have the frame that it has. */
	if (leaving && leaving->flow == FLOW_INDIRECT && !search->after_switch.kind &&
	    !value_is(path->registers[search->arch->sp], search->arch->sp))
		invert(search, path, &search->after_switch);
	return false;
}

/* With @is_ours, the function at @start is known to hold the address. */
static bool trace_from(struct unwind_file *file, uint64_t start, bool is_ours, struct search search)
{
	if (paths_follow(file, start, true, visit_for_address, &search))
		return true;
	if (!is_ours || search.reached || !search.after_switch.kind)
		return false;
	search.after_switch.after_call = search.rule->after_call;
	*search.rule = search.after_switch;
	return true;
}

/* The size of the instruction at @address if it makes room on the stack, or else 0. */
static unsigned allocation_at(struct unwind_file *file, uint64_t address)
{
	struct instruction instruction = { 0 };

	file->arch->decode(file, address, &instruction);
	for (size_t i = 0; i < instruction.effect_count; i++) {
		const struct effect *effect = &instruction.effects[i];

		if (effect->kind == EFFECT_ADD && effect->subject == file->arch->sp &&
		    effect->source == effect->subject && effect->number < 0)
			return instruction.size;
	}
	return 0;
}

/* Move *@start back to the next place before @address that may be a prologue. */
static bool find_prologue(struct unwind_file *file, uint64_t address, uint64_t *start)
{
	const bool is_mips16 = address & 1;

	while (address - *start < LONGEST_LOOK_BACK && *start != file->entry) {
		*start -= is_mips16 ? 2 : 4;

		/* The second half of a long MIPS16 instruction looks like a short one. */
		if (allocation_at(file, *start) &&
		    !(is_mips16 && allocation_at(file, *start - 2) == 4))
			return true;
	}
	return false;
}

static bool find_named_start(struct unwind_file *file, uint64_t address, bool exact,
			     uint64_t *start)
{
	const uint64_t mode = address & 1;

	if (!file_function(file, address - mode - !exact, start))
		return false;
	*start |= mode;
	return true;
}

bool trace_from_start(struct unwind_file *file, uint64_t address, bool exact, struct rule *rule)
{
	struct search search = { file->arch, rule, .address = address, .needs_saved_link = !exact };
	uint64_t start;

	if (find_named_start(file, address, exact, &start) && trace_from(file, start, true, search))
		return true;

	/* A function that has made a call has a prologue, so the nearest should be its own. */
	search.needs_saved_link = true;
	start = address;
	for (unsigned i = 0; i < MOST_PROLOGUES && find_prologue(file, address, &start); i++)
		if (trace_from(file, start, !exact && !i, search))
			return true;
	return false;
}

struct movement {
	struct unwind_file *file;
	uint64_t address;
	unsigned base;		 /* The frame pointer. */
	struct value settled_sp; /* The stack pointer when that was set. */
	struct value base_there; /* In terms of the stack pointer at the address. */
	bool in_next_function;
};

static bool saves_link_soon(struct unwind_file *file, uint64_t address)
{
	for (unsigned i = 0; i < LONGEST_PROLOGUE; i++) {
		struct instruction instruction = { 0 };

		file->arch->decode(file, address, &instruction);
		if (instruction.effect_count && instruction.effects[0].kind == EFFECT_STORE &&
		    instruction.effects[0].subject == file->arch->link)
			return true;
		if (instruction.flow != FLOW_ON)
			break;
		address += instruction.size;
	}
	return false;
}

/* Ends the search at anything that might set the two pointers apart. */
static bool visit_for_movement(void *argument, const struct path *path,
			       const struct instruction *leaving)
{
	struct movement *search = argument;
	const struct arch *arch = search->file->arch;
	const struct value sp = path->registers[arch->sp];
	const struct value frame = path->registers[search->base];

	if (leaving)
		return leaving->flow == FLOW_INDIRECT;
	if (!value_is_near(sp, arch->sp))
		return true;

	const bool is_set = value_is_near(frame, arch->sp);

	if (is_set && !value_is_known(search->settled_sp))
		search->settled_sp = sp;
	if (is_set && path->address == search->address && value_equals(sp, search->settled_sp))
		search->base_there = value_plus(frame, -(int64_t)sp.offsets[0]);

	const bool moved = is_set && sp.offsets[0] < search->settled_sp.offsets[0];

	search->in_next_function =
		moved && (search->in_next_function || saves_link_soon(search->file, path->address));
	return moved && !search->in_next_function;
}

static void restate(struct value *value, const struct movement *search)
{
	const struct value start = value_plus(search->base_there, value->offsets[0]);

	if (value->base == search->base) {
		value->base = start.base;
		value->offsets[0] = start.offsets[0];
	}
}

void trace_spare_frame_pointer(struct unwind_file *file, uint64_t address, struct rule *rule)
{
	const struct value unknown = value_of(REGISTER_UNKNOWN);
	struct movement search = { file, address, rule->sp.base, unknown, unknown, false };
	uint64_t start = address;

	/* MIPS16 has another frame pointer, the second of the kept registers. */
	if (rule->kind != RULE_VALUES || search.base != file->arch->kept[address & 1] ||
	    !find_prologue(file, address, &start) ||
	    paths_follow(file, start, true, visit_for_movement, &search) ||
	    !value_is_known(search.base_there))
		return;
	restate(&rule->sp, &search);
	restate(&rule->pc, &search);
	for (size_t i = 0; i < MOST_KEPT; i++)
		restate(&rule->kept[i], &search);
}
