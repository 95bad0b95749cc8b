/* What to ask the kernel for, so that samples can be unwound. It needs no library. */
#ifndef UNWIND_REQUEST_H
#define UNWIND_REQUEST_H

#include <elf.h>
#include <linux/perf_event.h>
#include <stdint.h>

/*
 * The most that a record can hold. A sample takes this much of its ring, but the kernel copies only
 * as far as the stack goes, so a shallow stack costs no more time than with a small size.
 */
#define UNWIND_STACK_SIZE 65528

/* Registers are bits, numbered as in the kernel's asm/perf_regs.h. */
#if defined(__x86_64__)
#define UNWIND_HOST_MACHINE   EM_X86_64
#define UNWIND_HOST_REGISTERS 0xff01ffULL /* ax to ip, and r8 to r15. */
#elif defined(__i386__)
#define UNWIND_HOST_MACHINE   EM_386
#define UNWIND_HOST_REGISTERS 0x1ffULL
#elif defined(__aarch64__)
#define UNWIND_HOST_MACHINE   EM_AARCH64
#define UNWIND_HOST_REGISTERS 0x1ffffffffULL /* x0 to x30, sp and pc. */
#elif defined(__powerpc__)
#define UNWIND_HOST_MACHINE   (sizeof(long) == 8 ? EM_PPC64 : EM_PPC)
#define UNWIND_HOST_REGISTERS 0x11ffffffffULL /* r0 to r31, nip and link. */
#elif defined(__mips__)
#define UNWIND_HOST_MACHINE   EM_MIPS
#define UNWIND_HOST_REGISTERS 0xf3ffffffULL /* The kernel warns if asked for $26 or $27. */
#else
#define UNWIND_HOST_MACHINE   EM_NONE
#define UNWIND_HOST_REGISTERS 0ULL
#endif

/*
 * Ask for the kernel's chain, the registers and @stack_size bytes of stack. With a size of 0, ask
 * for the chain alone: that is for a kernel that refuses the rest, as MIPS does before Linux 5.13.
 */
static inline void unwind_request(struct perf_event_attr *attr, uint32_t stack_size)
{
	const uint64_t copies = PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;

	attr->sample_regs_user = stack_size ? UNWIND_HOST_REGISTERS : 0;
	attr->sample_stack_user = attr->sample_regs_user ? stack_size & ~7U : 0;
	attr->exclude_callchain_kernel = attr->exclude_kernel; /* Or users are refused. */
	attr->sample_type &= ~copies;
	attr->sample_type |= PERF_SAMPLE_CALLCHAIN | (attr->sample_regs_user ? copies : 0);
}

#endif
