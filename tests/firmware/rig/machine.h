/* Between a test program and the machine that it runs on. */
#ifndef MACHINE_H
#define MACHINE_H

#include <pmudb/record.h>

/* NOLINTNEXTLINE(readability-redundant-declaration): only MIPS has board.h too. */
void write_serial(void *context, const void *bytes, size_t length);
void start_ticks(void);

/* The program's. */
void tick(uintptr_t pc, uintptr_t return_address);

#endif
