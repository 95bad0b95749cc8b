/*
 * Linked into a program, this samples it as the kernel would, for machines that run only under
 * qemu-user. It writes "snapshots", and in "maps" a line for each stretch of code.
 */
#include "snapshot.h"

#include <endian.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "unwind/request.h"

enum { PAGE = 4096, PAUSE_NANOSECONDS = 200000 };

static int output;
static off_t written;
static timer_t timer;
static uintptr_t trampoline;

/* Returns the stack pointer. */
static uintptr_t read_context(const ucontext_t *whole, uint64_t *registers)
{
	const __auto_type context = &whole->uc_mcontext;
#if defined(__mips__)
	for (int i = 1; i < 32; i++)
		registers[i] = (uint64_t)(long)context->gregs[i];
	registers[0] = context->pc;
	return (uintptr_t)registers[29];
#elif defined(__powerpc64__)
	memcpy(registers, context->gp_regs, SNAPSHOT_REGISTERS * sizeof(*registers));
	return registers[1];
#elif defined(__powerpc__)
	for (int i = 0; i < SNAPSHOT_REGISTERS; i++)
		registers[i] = context->uc_regs->gregs[i];
	return (uintptr_t)registers[1];
#elif defined(__aarch64__)
	memcpy(registers, context->regs, sizeof(context->regs));
	registers[32] = context->pc;
	return registers[31] = context->sp;
#else
	static const int order[] = { REG_RAX, REG_RBX, REG_RCX, REG_RDX, REG_RSI,
				     REG_RDI, REG_RBP, REG_RSP, REG_RIP };

	for (int i = 0; i < 9; i++)
		registers[i] = (uint64_t)context->gregs[order[i]];
	for (int i = 0; i < 8; i++)
		registers[16 + i] = (uint64_t)context->gregs[REG_R8 + i];
	return registers[7];
#endif
}

static void wait_again(void)
{
	const struct itimerspec once = { .it_value.tv_nsec = PAUSE_NANOSECONDS };

	timer_settime(timer, 0, &once, NULL);
}

static void take_snapshot(int number, siginfo_t *info, void *context)
{
	struct snapshot snapshot = { UNWIND_HOST_MACHINE, BYTE_ORDER == BIG_ENDIAN,
				     sizeof(long) / 4, .mask = UNWIND_HOST_REGISTERS };
	const uintptr_t sp = read_context(context, snapshot.registers);
	const off_t start = written + (off_t)sizeof(snapshot);
	size_t size = 0;

	(void)number;
	(void)info;
	trampoline = (uintptr_t)__builtin_return_address(0);
	while (size < UNWIND_STACK_SIZE) {
		const size_t piece = PAGE - (sp + size) % PAGE;

		/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
		if (pwrite(output, (void *)(sp + size), piece, start + (off_t)size) <= 0)
			break;
		size += piece;
	}
	snapshot.stack_size = size = size < UNWIND_STACK_SIZE ? size : UNWIND_STACK_SIZE;
	for (uint64_t *at = &snapshot.machine; at < (uint64_t *)(&snapshot + 1); at++)
		*at = htobe64(*at);
	if (pwrite(output, &snapshot, sizeof(snapshot), written) > 0)
		written = start + (off_t)size;
	wait_again();
}

static int list_code(struct dl_phdr_info *image, size_t size, void *maps)
{
	(void)size;
	for (const ElfW(Phdr) *at = image->dlpi_phdr; at < image->dlpi_phdr + image->dlpi_phnum;
	     at++)
		if (at->p_type == PT_LOAD && at->p_flags & PF_X)
			fprintf(maps, "%lx %lx %lx %lx %s\n",
				(long)(image->dlpi_addr + at->p_vaddr), (long)at->p_memsz,
				(long)at->p_offset, (long)image->dlpi_addr,
				*image->dlpi_name ? image->dlpi_name : "program");
	return 0;
}

/* qemu-user has no vDSO, but a bare page of trampolines, which is saved as if it were one. */
static void save_trampolines(FILE *maps)
{
	extern const ElfW(Ehdr) __ehdr_start; /* NOLINT: the linker's name. */
	const uintptr_t page = trampoline & -(uintptr_t)PAGE;
	ElfW(Ehdr) header = __ehdr_start;
	const ElfW(Phdr) code = {
		.p_type = PT_LOAD, .p_flags = PF_X, .p_filesz = 2 * PAGE, .p_memsz = 2 * PAGE
	};
	FILE *file = fopen("trampolines", "w");

	header.e_entry = header.e_shoff = header.e_shnum = header.e_shstrndx = 0;
	header.e_phoff = sizeof(header);
	header.e_phnum = 1;
	fwrite(&header, sizeof(header), 1, file);
	fwrite(&code, sizeof(code), 1, file);
	fseek(file, PAGE, SEEK_SET);
	fwrite((void *)page, PAGE, 1, file); /* NOLINT(performance-no-int-to-ptr) */
#ifdef __powerpc64__
	/* Linux's trampoline pops the handler's frame, which qemu does in the system call. */
	fseek(file, (long)(PAGE + trampoline - page), SEEK_SET);
	fwrite((const uint32_t[]){ 0x38210090, 0x380000ac, 0x44000002 }, 4, 3, file);
#endif
	fclose(file);
	/* A return address is looked up by the byte before it. */
	fprintf(maps, "%lx %x %x 0 trampolines\n", (long)page - 4, PAGE + 4, PAGE - 4);
}

__attribute__((constructor)) static void start(void)
{
	struct sigaction action = { .sa_sigaction = take_snapshot,
				    .sa_flags = SA_SIGINFO | SA_RESTART };
	struct sigevent event = { .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGPROF };

	output = creat("snapshots", 0600);
	sigfillset(&action.sa_mask);
	sigaction(SIGPROF, &action, NULL);
	timer_create(CLOCK_MONOTONIC, &event, &timer);
	wait_again();
}

__attribute__((destructor)) static void finish(void)
{
	FILE *maps = fopen("maps", "w");

	timer_delete(timer);
	dl_iterate_phdr(list_code, maps);
	save_trampolines(maps);
	if (fclose(maps) || ftruncate(output, written))
		_exit(1);
}
