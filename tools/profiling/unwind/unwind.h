/* From a sample's registers, stack copy and chain to its user frames, for any machine's samples. */
#ifndef UNWIND_UNWIND_H
#define UNWIND_UNWIND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A frame takes at least 8 bytes of the largest copy. */
#define UNWIND_MOST_FRAMES 8192

/* What the owner of a file may know beyond its bytes. Each is asked when needed, or is NULL. */
struct unwind_helpers {
	void *owner;
	/* Open the separate debug file, or return -1. Asked at most once. */
	int (*open_debug_file)(void *owner);
	/* Where the function that holds the virtual @address starts, if a symbol says so. */
	bool (*find_function)(void *owner, uint64_t address, uint64_t *start);
};

/* One ELF file's code and call-frame information, with the rules found so far. */
struct unwind_file;

/* Take over @fd, which stays open. NULL if it is -1 or not ELF. @helpers is copied, or NULL. */
struct unwind_file *unwind_file_open(int fd, const struct unwind_helpers *helpers);

/* The same for a copy of @size bytes, such as the vDSO. */
struct unwind_file *unwind_file_open_memory(const void *bytes, size_t size,
					    const struct unwind_helpers *helpers);

/* @file may be NULL. */
void unwind_file_close(struct unwind_file *file);

struct unwind_mapping {
	uint64_t start;
	uint64_t end;
	uint64_t offset;	  /* In the file, of the start. */
	struct unwind_file *file; /* NULL for generated code, taken to keep frame pointers. */
	bool unread;		  /* Or it is a file's code after all, of which nothing is known. */
};

/* Fill in the executable mapping that holds @address, or return false. */
typedef bool unwind_find(void *process, uint64_t address, struct unwind_mapping *mapping);

/* Numbers are in our byte order, and the stack is in the task's. Leave zero what is missing. */
struct unwind_sample {
	uint16_t machine; /* The kernel's or the task's, as ELF's EM_ number. */
	bool big_endian;

	uint64_t abi;		   /* PERF_SAMPLE_REGS_ABI_32 or _64. */
	uint64_t register_mask;	   /* The event's sample_regs_user. */
	const uint64_t *registers; /* One for each bit of the mask. */

	const uint8_t *stack;
	size_t stack_size; /* As much as the kernel filled: the record's dyn_size. */

	const uint64_t *chain; /* What follows PERF_CONTEXT_USER in the kernel's chain. */
	size_t chain_length;

	unwind_find *find;
	void *process;
};

struct unwind_stack {
	size_t count; /* 0 if the sample has no user part, as in a kernel thread. */
	bool whole;   /* The last frame is the root of its thread. */
	uint64_t gap; /* Where the copy ended before the stack did, though it had room; or 0. */
	/*
	 * Innermost first, from where the task was interrupted. They are ready to be named: a
	 * caller's address lies inside its call, and has no signature.
	 */
	uint64_t addresses[UNWIND_MOST_FRAMES];
};

/* Files learn as they are used, so two threads must not unwind with the same ones. */
void unwind(const struct unwind_sample *sample, struct unwind_stack *stack);

/*
 * The kernel's copy ends at a page that was never used, as in a large buffer. If @stack has such a
 * gap, let later copies from the running process @pid get past it. This may wait for its memory.
 */
void unwind_page_in(int pid, const struct unwind_stack *stack);

#endif
