/* Rules from .eh_frame and .debug_frame, which libdw reads. */
#include <dwarf.h>
#include <unistd.h>

#include "file.h"
#include "length.h"

struct expression {
	const struct arch *arch;
	uint64_t address;
	struct value cfa;
	struct value stack[8];
	size_t depth;
};

static struct value number_value(uint64_t number)
{
	return value_plus(value_of(REGISTER_ZERO), (int64_t)number);
}

static struct value register_plus(const struct expression *expression, uint64_t dwarf_number,
				  uint64_t offset)
{
	const unsigned number = expression->arch->from_dwarf(dwarf_number);

	/* A PLT's rule asks for the place within an entry, which loading does not change. */
	if (number == expression->arch->pc)
		return number_value((expression->address + offset) & 0xfff);
	return value_plus(value_of(number), (int64_t)offset);
}

static struct value combine(uint8_t operation, struct value a, struct value b)
{
	if (operation == DW_OP_plus || operation == DW_OP_minus)
		return value_sum(a, b, operation == DW_OP_plus ? 1 : -1);
	if (!value_is_near(a, REGISTER_ZERO) || !value_is_near(b, REGISTER_ZERO))
		return value_of(REGISTER_UNKNOWN);

	const uint64_t left = (uint64_t)a.offsets[0];
	const uint64_t right = (uint64_t)b.offsets[0];

	if (operation == DW_OP_and)
		return number_value(left & right);
	if (operation == DW_OP_ge)
		return number_value(a.offsets[0] >= b.offsets[0]);
	if (operation == DW_OP_shl && right < 32)
		return number_value(left << right);
	return value_of(REGISTER_UNKNOWN);
}

static struct value pop(struct expression *expression)
{
	return expression->depth ? expression->stack[--expression->depth]
				 : value_of(REGISTER_UNKNOWN);
}

static struct value operate(struct expression *expression, const Dwarf_Op *op)
{
	if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
		return number_value(op->atom - DW_OP_lit0);
	if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts)
		return number_value(op->number);
	if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31)
		return register_plus(expression, op->atom - DW_OP_breg0, op->number);
	if (op->atom == DW_OP_bregx || op->atom == DW_OP_regx)
		return register_plus(expression, op->number,
				     op->atom == DW_OP_bregx ? op->number2 : 0);
	if (op->atom == DW_OP_call_frame_cfa)
		return expression->cfa;

	const struct value top = pop(expression);

	if (op->atom == DW_OP_plus_uconst)
		return value_plus(top, (int64_t)op->number);
	if (op->atom == DW_OP_deref)
		return value_at(top);
	return op->atom == DW_OP_stack_value ? top : combine(op->atom, pop(expression), top);
}

static struct value evaluate(struct expression *expression, const Dwarf_Op *ops, size_t count)
{
	expression->depth = 0;
	for (size_t i = 0; i < count; i++) {
		const struct value result = operate(expression, &ops[i]);

		if (expression->depth == LENGTH(expression->stack) || !value_is_known(result))
			return value_of(REGISTER_UNKNOWN);
		expression->stack[expression->depth++] = result;
	}
	return pop(expression);
}

/* What the register held in the caller. *@undefined is set if the table says that it had none. */
static struct value recover(struct expression *expression, Dwarf_Frame *frame, int number,
			    bool *undefined)
{
	Dwarf_Op room[3];
	Dwarf_Op *ops;
	size_t count;

	if (dwarf_frame_register(frame, number, room, &ops, &count))
		return value_of(REGISTER_UNKNOWN);
	*undefined = !count && ops;
	if (!count)
		return value_of(expression->arch->from_dwarf((uint64_t)number));

	const struct value value = evaluate(expression, ops, count);
	const uint8_t last = ops[count - 1].atom;

	return last == DW_OP_stack_value || last == DW_OP_regx ? value : value_at(value);
}

static bool make_rule(const struct arch *arch, Dwarf_Frame *frame, uint64_t address,
		      struct rule *rule)
{
	struct expression expression = { arch, address, .cfa = value_of(REGISTER_UNKNOWN) };
	bool of_signal = false;
	const int return_column = dwarf_frame_info(frame, NULL, NULL, &of_signal);
	bool undefined = false;
	Dwarf_Op *ops;
	size_t count;

	/* A rule holds too few registers for a signal, whose trampoline is recognised instead. */
	if (return_column < 0 || of_signal || dwarf_frame_cfa(frame, &ops, &count))
		return false;
	expression.cfa = evaluate(&expression, ops, count);

	const struct value pc = recover(&expression, frame, return_column, &undefined);

	/* glibc's lazy binding on arm64 claims to keep its return address in its caller's frame. */
	if (arch->chain == CHAIN_ANYWHERE && pc.loads == 1 &&
	    value_is_near(expression.cfa, pc.base) && pc.offsets[0] >= expression.cfa.offsets[0])
		return false;
	rule_set(rule, undefined ? RULE_ROOT : RULE_VALUES, expression.cfa, pc);

	/* libdw calls some registers undefined that the ABI preserves, so that is not believed. */
	for (size_t i = 0; i < arch->kept_count; i++) {
		int number = 0;

		while (arch->from_dwarf((uint64_t)number) != arch->kept[i])
			number++;
		rule->kept[i] = recover(&expression, frame, number, &undefined);
	}
	return true;
}

static bool find_in(Dwarf_CFI *table, const struct arch *arch, uint64_t address, struct rule *rule)
{
	Dwarf_Frame *frame;

	if (!table || dwarf_cfi_addrframe(table, address, &frame))
		return false;

	const bool made = make_rule(arch, frame, address, rule);

	free(frame);
	return made;
}

/* libdw would read and inflate every debug section, so the others are hidden in our copy. */
static Dwarf *open_debug_frame(Elf *elf)
{
	Elf_Scn *wanted = elf_section_named(elf, ".debug_frame");
	size_t names;
	GElf_Shdr header;

	if (!wanted)
		wanted = elf_section_named(elf, ".zdebug_frame");
	if (!wanted || elf_getshdrstrndx(elf, &names))
		return NULL;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		if (section == wanted || !gelf_getshdr(section, &header) ||
		    header.sh_flags & SHF_ALLOC || elf_ndxscn(section) == names)
			continue;
		header.sh_type = SHT_NOBITS;
		gelf_update_shdr(section, &header);
	}
	return dwarf_begin_elf(elf, DWARF_C_READ, NULL);
}

/* libdw reads the section at once, so the file need not stay open. */
static void open_separate(struct frame_tables *tables, int fd)
{
	if (fd < 0)
		return;
	tables->debug_elf = elf_begin(fd, ELF_C_READ, NULL);
	tables->debug = open_debug_frame(tables->debug_elf);
	elf_cntl(tables->debug_elf, ELF_C_FDDONE);
	close(fd);
}

static Dwarf_CFI *debug_table(struct unwind_file *file)
{
	struct frame_tables *tables = &file->tables;
	const struct unwind_helpers *helpers = &file->helpers;

	if (!tables->read_debug) {
		tables->read_debug = true;
		tables->debug = open_debug_frame(file->headers.elf);
		if (!tables->debug && helpers->open_debug_file)
			open_separate(tables, helpers->open_debug_file(helpers->owner));
	}
	return tables->debug ? dwarf_getcfi(tables->debug) : NULL;
}

bool cfi_find(struct unwind_file *file, uint64_t address, struct rule *rule)
{
	struct frame_tables *tables = &file->tables;

	if (!file->arch->from_dwarf)
		return false;
	if (!tables->read_eh) {
		tables->read_eh = true;
		tables->eh = dwarf_getcfi_elf(file->headers.elf);
	}

	/* Go's .debug_frame knows nothing of its switches between stacks; its frame pointers do. */
	return find_in(tables->eh, file->arch, address, rule) ||
	       (!file->is_go && find_in(debug_table(file), file->arch, address, rule));
}

void cfi_close(struct frame_tables *tables)
{
	dwarf_cfi_end(tables->eh);
	dwarf_end(tables->debug);
	elf_end(tables->debug_elf);
}
