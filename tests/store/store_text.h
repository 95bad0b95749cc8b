/* A store's samples as text, to compare with what a test expects. */
#ifndef TESTS_STORE_STORE_TEXT_H
#define TESTS_STORE_STORE_TEXT_H

/*
 * Require that the store at @path has these counts, a line each, in order:
 * "EVENT PID/TID PROCESS cpuCPU SAMPLES WEIGHT", then " IMAGE:SYMBOL@ADDRESS" from the leaf up.
 */
void assert_store_counts(const char *path, const char *expected);

/* That text, for all that @reader can read. Free it. */
struct store_reader;
char *store_counts_text(struct store_reader *reader);

/* Require that @sql gives the one value @expected. */
void assert_store_query(const char *path, const char *sql, const char *expected);

#endif
