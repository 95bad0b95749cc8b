/* The files that processes map, each read once and kept while it is in use. */
#ifndef NAMES_FILES_H
#define NAMES_FILES_H

#include <sys/stat.h>

#include "code_image.h"
#include "elf_functions.h"
#include "kernel_identity.h"
#include "map.h"
#include "unwind/unwind.h"

/* What the kernel says of an executable mapping. */
struct mapping_report {
	int pid;
	uint64_t start;
	uint64_t end;
	uint64_t offset;
	const char *path;
	const char *build_id; /* In a file of records, it may stand for the device and inode. */
	uint64_t device;
	uint64_t inode;
	uint64_t time; /* By the records' clock: when the file was known to be mapped. */
};

struct mapped_file {
	struct code_image image;
	struct elf_file elf; /* Open until its symbols are read. */
	struct elf_segment *segments;
	size_t segment_count;
	struct symbol_table symbols;
	unsigned gap_sources; /* See elf_gaps_fill(). */
	int gaps_fd;	      /* Kept for those that are left, while it is mapped; else -1. */
	struct unwind_file *unwinder;
	int unwinder_fd; /* Kept for it until its first stack; else -1. */
	const struct machine *machine;
	char *debug_link; /* Or NULL. */
	uint64_t device;
	uint64_t inode;
	uint64_t size;
	int64_t modified;
	struct kernel_identity identity; /* Once it was needed. */
	size_t users;			 /* Mappings of it. */
	unsigned idle;			 /* Sweeps since it last had any. */
};

struct files;
struct jit;

/* Where the records come from: this machine, or another whose files are at hand. */
struct machine {
	/* The file that @report describes, from files_load(); NULL unless it is surely that one. */
	struct mapped_file *(*find_file)(struct files *files, const struct mapping_report *report);
	struct code_place (*place_in_kernel)(void *owner, uint64_t address);
	/* The names of a process's generated code, or NULL. Only if it is not live; may be NULL. */
	struct jit *(*open_jit)(void *owner, int pid);
	void *owner;
	const char *sysroot;   /* Where its files are, as sysroot_resolve() takes it; or NULL. */
	const char *idle_name; /* For pid 0. */
	uint16_t elf_machine;  /* Such as EM_MIPS. */
	bool big_endian;
	bool live; /* Its processes are in our /proc. */
};

/* Start it zeroed, but for the first two. */
struct files {
	const struct machine *machine;
	bool unwinding;
	struct map known;
	struct code_image anonymous; /* All code that has neither a file nor names. */
	size_t open_count;
	size_t gaps_fd_count; /* As of the last sweep, and those kept since. */
};

/* The file that @report describes; if that cannot be read, the same as files_unread(). */
struct mapped_file *files_find(struct files *files, const struct mapping_report *report);

/* A stand-in that has the file's identity and gives offsets. */
struct mapped_file *files_unread(struct files *files, const struct mapping_report *report);

/* The ELF file that is at @location and has @status, under the name @path; or NULL. */
struct mapped_file *files_load(struct files *files, const char *location, const struct stat *status,
			       const char *path);

/* The same for @size bytes, such as the vDSO. */
struct mapped_file *files_load_memory(struct files *files, const void *bytes, size_t size,
				      const char *path);

/* Where the code at @offset in @file lies. */
struct code_place files_place(struct files *files, struct mapped_file *file, uint64_t offset);

/* What unwinds through @file, or NULL. */
struct unwind_file *files_unwinder(struct files *files, struct mapped_file *file);

/* Forget the files that nothing has mapped for some sweeps. */
void files_sweep(struct files *files);

void files_free(struct files *files);

#endif
