/* cmocka, and a scratch folder for each test. */
#ifndef TESTS_STORE_SCRATCH_H
#define TESTS_STORE_SCRATCH_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* The test runs with the folder as its working directory. */
#define scratch_test(test) cmocka_unit_test_setup_teardown(test, scratch_enter, scratch_leave)

int scratch_enter(void **state);
int scratch_leave(void **state);

/* Add to the file @path, making it and its folders if need be. */
void scratch_append(const char *path, const void *bytes, size_t size);
void scratch_append_text(const char *path, const char *text);

#endif
