/* What differs between architectures. Addresses here are a file's virtual ones. */
#ifndef UNWIND_ARCH_H
#define UNWIND_ARCH_H

#include <stddef.h>

#include "rule.h"
#include "unwind.h"

enum effect_kind {
	EFFECT_ADD,	 /* subject = source + number */
	EFFECT_OR,	 /* subject = source | number */
	EFFECT_SUM,	 /* subject = source + the register `number` */
	EFFECT_SUBTRACT, /* subject = source - the register `number` */
	EFFECT_LOAD,	 /* subject = the word at source + number */
	EFFECT_STORE,	 /* The word at source + number = subject */
};

struct effect {
	uint8_t kind;
	uint8_t subject;
	uint8_t source;
	int32_t number;
};

enum flow {
	FLOW_ON,
	FLOW_BRANCH,	    /* To the target, or on. */
	FLOW_LIKELY_BRANCH, /* The same, but it has its effects only if it is taken. */
	FLOW_JUMP,
	FLOW_CALL,
	FLOW_RETURN, /* To the address in the register `through`. */
	FLOW_RETURN_OR_ON,
	FLOW_INDIRECT, /* A switch or a tail call, by the register `through`. */
	FLOW_STUB,     /* The same, by the register that the linker's stubs use. */
	FLOW_STOP,
};

/* What an instruction, with its delay slot, does that could matter to a frame. */
struct instruction {
	uint8_t size;
	uint8_t flow;
	uint8_t through;
	uint8_t effect_count;
	uint64_t target;
	struct effect effects[8];
};

enum chain_kind {
	CHAIN_NONE,
	CHAIN_AT_TOP,	/* The frame pointer points just below the caller's stack pointer. */
	CHAIN_ANYWHERE, /* It points somewhere into its frame. */
	CHAIN_BACK,	/* Each frame starts with the address of the one before. */
};

struct arch {
	uint8_t word; /* In bytes. */
	uint8_t sp;
	uint8_t pc;
	uint8_t link;
	/* Registers that outer frames may be found by. The first is the frame pointer. */
	uint8_t kept[MOST_KEPT];
	uint8_t kept_count;
	uint8_t chain;
	uint8_t context_word; /* The size of a register in a signal's frame. */
	bool signs_returns;
	bool has_mode_bit;  /* An odd address stands for another instruction set. */
	uint64_t preserved; /* The registers that a call leaves alone, as bits. */

	/* Our number for DWARF's. NULL if call-frame information is not used. */
	unsigned (*from_dwarf)(uint64_t number);

	/* Where a register is among those that a signal saved, in bytes, or -1. */
	int (*context_offset)(unsigned number);

	/*
	 * Fill in @rule for code that no general method is right for, such as a signal's
	 * trampoline. @exact says that @address was interrupted, and is not a return address.
	 */
	void (*recognise)(struct unwind_file *file, uint64_t address, bool exact,
			  struct rule *rule);

	/* Fill in the zeroed @instruction, or leave it without a size. NULL for x86. */
	void (*decode)(struct unwind_file *file, uint64_t address, struct instruction *instruction);

	/* Correct a rule for an interrupted address that a general method gave. May be NULL. */
	void (*refine)(struct unwind_file *file, uint64_t address, struct rule *rule);

	/* In place of decode(). A direct call's *@distance is from @address to its target. */
	bool (*follows_call)(struct unwind_file *file, uint64_t address, int32_t *distance);
	/* In place of decode(): find a rule from the code alone. */
	void (*read_code)(struct unwind_file *file, uint64_t address, bool exact,
			  struct rule *rule);
};

extern const struct arch arch_x86_64, arch_x86_32, arch_arm64, arch_power64, arch_power32,
	arch_mips64, arch_mips32;

/* For a task of ELF's @machine, or of its sibling, whose registers are @wide. NULL if unknown. */
const struct arch *arch_find(unsigned machine, bool wide);

/* One instruction without its delay slot; true if it has one. */
bool mips16_decode(struct unwind_file *file, uint64_t address, struct instruction *instruction);

static inline uint32_t bits(uint32_t word, unsigned lowest, unsigned count)
{
	return word >> lowest & ((1U << count) - 1);
}

static inline int32_t signed_bits(uint32_t word, unsigned lowest, unsigned count)
{
	const int32_t sign = 1 << (count - 1);

	return ((int32_t)bits(word, lowest, count) ^ sign) - sign;
}

static inline void emit(struct instruction *instruction, enum effect_kind kind, unsigned subject,
			unsigned source, int32_t number)
{
	if (instruction->effect_count < sizeof(instruction->effects) / sizeof(struct effect))
		instruction->effects[instruction->effect_count++] =
			(struct effect){ (uint8_t)kind, (uint8_t)subject, (uint8_t)source, number };
}

/* The register gets a value that is not followed. */
static inline void emit_unknown(struct instruction *instruction, unsigned subject)
{
	emit(instruction, EFFECT_ADD, subject, REGISTER_UNKNOWN, 0);
}

static inline void flow_to(struct instruction *instruction, enum flow flow, uint64_t address,
			   int64_t distance)
{
	instruction->flow = (uint8_t)flow;
	instruction->target = address + (uint64_t)distance;
}

static inline void flow_through(struct instruction *instruction, enum flow flow, unsigned number)
{
	instruction->flow = (uint8_t)flow;
	instruction->through = (uint8_t)number;
}

/* Where in its caller's frame a function on a back chain saves its return address. */
static inline unsigned back_chain_slot(const struct arch *arch)
{
	return arch->word == 8 ? 16 : 4;
}

static inline struct value back_chain_link(const struct arch *arch, struct value caller_sp)
{
	return value_at(value_plus(caller_sp, back_chain_slot(arch)));
}

/* Start a rule that knows nothing of the kept registers. */
static inline void rule_set(struct rule *rule, enum rule_kind kind, struct value sp,
			    struct value pc)
{
	rule->kind = kind;
	rule->sp = sp;
	rule->pc = pc;
	for (size_t i = 0; i < MOST_KEPT; i++)
		rule->kept[i] = value_of(REGISTER_UNKNOWN);
}

static inline void rule_set_signal(struct rule *rule, struct value context)
{
	rule_set(rule, RULE_SIGNAL, context, value_of(REGISTER_UNKNOWN));
}

#endif
