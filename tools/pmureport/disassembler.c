#include "disassembler.h"

#include <ctype.h>
#include <fcntl.h>
#include <inttypes.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "debug_info.h"
#include "heap.h"
#include "length.h"

/* A program that does not know the architecture prints no instruction, and the next is tried. */
static const struct {
	unsigned machine; /* EM_NONE for any. */
	const char *program;
} programs[] = {
	{ EM_NONE, "objdump" },
	{ EM_MIPS, "mips-linux-gnu-objdump" },
	{ EM_MIPS, "mipsel-linux-gnu-objdump" },
	{ EM_MIPS, "mips64-linux-gnuabi64-objdump" },
	{ EM_MIPS, "mips64el-linux-gnuabi64-objdump" },
	{ EM_PPC, "powerpc-linux-gnu-objdump" },
	{ EM_PPC64, "powerpc64-linux-gnu-objdump" },
	{ EM_PPC64, "powerpc64le-linux-gnu-objdump" },
	{ EM_AARCH64, "aarch64-linux-gnu-objdump" },
	{ EM_X86_64, "x86_64-linux-gnu-objdump" },
	{ EM_QDSP6, "hexagon-llvm-objdump" },
	{ EM_NONE, "llvm-objdump" },
};

/* Each run of blanks becomes one space, as programs differ in their tabs. */
static const char *tidy(char *text)
{
	char *end = text;

	for (const char *next = text; *next; next++)
		if (!isspace((unsigned char)*next))
			*end++ = *next;
		else if (end > text && end[-1] != ' ')
			*end++ = ' ';
	end -= end > text && end[-1] == ' ';
	*end = '\0';
	return pool_text(text);
}

/* An instruction's line is "  ADDRESS: TEXT". */
static void read_listing(struct disassembly *result, FILE *stream, const struct function *function,
			 uint64_t start)
{
	char *line = NULL, *rest;

	for (size_t capacity = 0; getline(&line, &capacity, stream) > 0;) {
		uint64_t offset = strtoull(line, &rest, 16) - start;

		if (rest != line && *rest == ':' && offset < function->size &&
		    !strstr(rest, "file format"))
			*VECTOR_ADD(&pool, result->instructions) =
				(struct listed_instruction){ function->start + offset,
							     tidy(rest + 1) };
	}
	free(line);
}

static void run(struct disassembly *result, const char *program, const struct code_file *code,
		const struct function *function)
{
	const char *const words[] = {
		program,
		"--disassemble",
		"--disassemble-zeroes",
		"--demangle",
		"--no-show-raw-insn",
		pool_format("--start-address=0x%" PRIx64, code->address),
		pool_format("--stop-address=0x%" PRIx64, code->address + function->size),
		pool_format("%s%s", code->path[0] == '/' ? "" : "./", code->path),
		NULL,
	};
	posix_spawn_file_actions_t actions;
	int ends[2], status = 0;
	pid_t child;

	if (pipe2(ends, O_CLOEXEC))
		return;
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
	posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);

	bool started = posix_spawnp(&child, program, &actions, NULL, (char **)words, environ) == 0;
	FILE *stream = heap_check(fdopen(ends[0], "r"));

	posix_spawn_file_actions_destroy(&actions);
	close(ends[1]);
	read_listing(result, stream, function, code->address);
	fclose(stream);
	if (started && waitpid(child, &status, 0) == child && status)
		result->instructions.count = 0;
}

struct disassembly disassemble(struct debug_search *search, struct image *image,
			       const struct function *function)
{
	struct code_file code =
		debug_info_code(search, image, function->start & image->address_mask);
	struct function even = *function;
	struct disassembly result = { 0 };

	even.start &= image->address_mask;
	if (!function->size)
		return (struct disassembly){ .problem = "its extent is not known" };
	if (!code.path)
		return (struct disassembly){
			.problem = "its file was not found: --sysroot or --debug-dir can lead to it"
		};
	if (search->objdump)
		run(&result, search->objdump, &code, &even);
	for (size_t i = 0; !search->objdump && !result.instructions.count && i < LENGTH(programs);
	     i++)
		if (programs[i].machine == EM_NONE || programs[i].machine == code.machine)
			run(&result, programs[i].program, &code, &even);
	if (!result.instructions.count)
		result.problem = "no objdump could disassemble it: --objdump names one";
	return result;
}
