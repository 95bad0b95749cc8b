#ifndef BOARD_H
#define BOARD_H

#include <stddef.h>
#include <stdint.h>

void write_control(void *context, unsigned number, uint32_t value);
uint64_t read_counter(void *context, unsigned number);
void write_serial(void *context, const void *bytes, size_t length);

/* The Count register. */
uint32_t timer_now(void);

/* Have on_timer() called once, when Count has gained @delay. */
void timer_set(uint32_t delay);
void timer_enable(void);
void on_timer(uintptr_t pc, uintptr_t return_address);

#endif
