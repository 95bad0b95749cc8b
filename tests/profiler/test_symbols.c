#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../random.h"
#include "heap.h"
#include "names/elf_functions.h"
#include "names/kallsyms.h"
#include "names/perf_map.h"
#include "scratch.h"
#include "streams/kallsyms_copy.h"

static const char *name_of(const struct symbol_table *table, const struct symbol *symbol)
{
	return symbol ? symbol_name(table, symbol) : "";
}

static void searches_agree_with_looking_at_every_symbol(void **state)
{
	unsigned seed = 1;

	(void)state;
	for (int round = 0; round < 200; round++) {
		struct symbol_table table = { 0 };
		char newest[200][8] = { 0 };

		for (int i = 0; i < 30; i++) {
			unsigned start = (unsigned)rand_r(&seed) % 150;
			unsigned size = (unsigned)rand_r(&seed) % 25;
			char name[8];

			symbol_table_add(&table, start, size, name, (size_t)sprintf(name, "%d", i));
			while (size--)
				memcpy(newest[start + size], name, sizeof(name));
			if (i % 10 == 9)
				symbol_table_sort(&table);
		}
		for (unsigned at = 0; at < 200; at++) {
			const struct symbol *innermost = NULL;

			for (size_t i = 0; i < table.count; i++)
				if (at - table.items[i].start < table.items[i].size)
					innermost = &table.items[i];
			assert_ptr_equal(symbol_table_find(&table, at), innermost);
			assert_string_equal(name_of(&table, symbol_table_find_newest(&table, at)),
					    newest[at]);
		}
		symbol_table_free(&table);
	}
}

static void kallsyms_gives_every_function_and_reads_no_further_than_needed(void **state)
{
	enum { FUNCTIONS = 200, BASE = 0x1000, SIZE = 16 };
	struct kernel_function function;
	struct kallsyms kallsyms;
	char name[KALLSYMS_NAME_SIZE];
	char text[128];

	(void)state;
	scratch_append_text("kallsyms", "0 A per_cpu_thing\nnonsense\n1000 T _stext\n");
	for (int i = 1; i < FUNCTIONS; i++) {
		sprintf(text, "%x t __a_word_that_is_longerthansixteenletters_%d\n%x T __alias\n",
			BASE + i * SIZE, i, BASE + i * SIZE);
		scratch_append_text("kallsyms", text);
	}
	scratch_append_text("kallsyms", "1c80 D _etext\n2000 t freed_init_code\n");

	kallsyms_open(&kallsyms, "kallsyms");
	assert_false(kallsyms_covers(&kallsyms, BASE - 1));
	for (int offset = SIZE; offset < FUNCTIONS * SIZE; offset++) {
		assert_true(kallsyms_covers(&kallsyms, (uint64_t)BASE + offset));
		assert_int_equal(kallsyms.count, offset / SIZE + 2);
		kallsyms_find(&kallsyms, (uint64_t)offset, &function);
		sprintf(text, "__a_word_that_is_longerthansixteenletters_%d", offset / SIZE);
		kallsyms_name(&kallsyms, &function, name);
		assert_string_equal(name, text);
		assert_int_equal(function.start, offset / SIZE * SIZE);
		assert_int_equal(function.size, SIZE);
	}
	assert_false(kallsyms_covers(&kallsyms, 0x1c80));
	assert_false(kallsyms_covers(&kallsyms, 0x2000));
	kallsyms_close(&kallsyms);
}

enum { MOST_LINES = 60, CODE_START = 0x1000 };

/* A saved kallsyms, and its functions from _stext to _etext. */
struct saved_kallsyms {
	char text[(MOST_LINES + 5) * 2 * KALLSYMS_NAME_SIZE];
	size_t size;
	struct listed_function functions[MOST_LINES];
};

static void make_kallsyms(struct saved_kallsyms *saved, uint64_t *seed)
{
	struct listed_function *last = saved->functions;
	char *at = stpcpy(saved->text, "0 A per_cpu_thing\n1000 T _text\n1000 T _stext\n");
	unsigned address = CODE_START;

	*last = (struct listed_function){ .start = address, .name = "_stext" };
	for (int left = (int)random_below(seed, MOST_LINES); left; left--) {
		const char kind = "tTwWrdA"[random_below(seed, 7)];
		const char first = random_below(seed, 8) ? 'f' : '$';
		const int digits = random_below(seed, 8) ? 1 : KALLSYMS_NAME_SIZE - 2;
		char name[2 * KALLSYMS_NAME_SIZE];

		address += random_below(seed, 3);
		sprintf(name, "%c%0*d", first, digits, left);
		at += sprintf(at, "%x %c %s\n", address, kind, name);
		if (strchr("tTwW", kind) && first != '$' && address > last->start) {
			last->end = address;
			(++last)->start = address;
			memcpy(last->name, name, sizeof(last->name));
		}
	}
	last->end = address + 1;
	at += sprintf(at, "%x T _etext\n10 t in_module\t[module]", address + 1);
	saved->size = (size_t)(at - saved->text);
}

static bool open_copy(struct kallsyms_copy *copy, const struct saved_kallsyms *saved)
{
	unlink("kallsyms");
	scratch_append("kallsyms", saved->text, saved->size);
	return kallsyms_copy_open(copy, "kallsyms");
}

static void a_saved_kallsyms_names_each_address_as_a_scan_does(void **state)
{
	static struct saved_kallsyms saved;
	uint64_t seed = 1;

	(void)state;
	for (int round = 0; round < 300; round++) {
		const struct listed_function *expected = saved.functions;
		struct kallsyms_copy copy = { 0 };
		struct listed_function found;

		make_kallsyms(&saved, &seed);
		assert_true(open_copy(&copy, &saved));
		for (uint64_t address = CODE_START; address < copy.end; address++) {
			expected += address == expected->end;
			kallsyms_copy_find(&copy, address, &found);
			assert_string_equal(found.name, expected->name);
			assert_int_equal(found.start, expected->start);
			assert_int_equal(found.end, expected->end);
		}
		assert_int_equal(copy.end, expected->end);
		kallsyms_copy_close(&copy);
	}
}

static void a_damaged_kallsyms_gives_only_names_that_it_has(void **state)
{
	enum { ROUNDS = 2000 };
	static const char damage[] = "\n\n\r\t [0f9T\xff"; /* And its null. */
	static struct saved_kallsyms saved;
	uint64_t seed = 2;
	int opened = 0;

	(void)state;
	for (int round = 0; round < ROUNDS; round++) {
		struct kallsyms_copy copy = { 0 };
		struct listed_function found;

		make_kallsyms(&saved, &seed);
		for (int i = 0; i <= round % 16; i++)
			saved.text[random_below(&seed, (uint32_t)saved.size)] =
				damage[random_below(&seed, sizeof(damage))];
		/* Lines that have lost their ends are longer than any that a kernel prints. */
		for (size_t at = saved.size / 4; round % 5 == 1 && at < saved.size * 3 / 4; at++)
			if (saved.text[at] == '\n')
				saved.text[at] = ' ';
		if (round % 5 == 2)
			saved.size = random_below(&seed, (uint32_t)saved.size);
		if (!open_copy(&copy, &saved))
			continue;
		opened++;
		for (int i = 0; i < 20; i++) {
			const uint32_t offset =
				random_below(&seed, (uint32_t)(copy.end - copy.start));

			kallsyms_copy_find(&copy, copy.start + offset, &found);
			assert_in_range(strnlen(found.name, sizeof(found.name)), 0,
					sizeof(found.name) - 1);
			assert_non_null(
				memmem(saved.text, saved.size, found.name, strlen(found.name)));
		}
		kallsyms_copy_close(&copy);
	}
	assert_in_range(opened, ROUNDS / 2, ROUNDS - 1);
}

static void a_perf_map_is_followed_as_it_grows(void **state)
{
	struct perf_map map = { .directory = open(".", O_PATH), .pid = 7, .owner = geteuid() };
	const struct symbol_table *table = &map.symbols;

	(void)state;
	assert_false(perf_map_refresh(&map));
	scratch_append_text("perf-7.map",
			    "0x100 0x40 with spaces\r\nrubbish\n\n300 10\n200 10 cut");
	assert_true(perf_map_refresh(&map));
	assert_false(perf_map_refresh(&map));
	assert_int_equal(table->count, 2);
	assert_string_equal(name_of(table, symbol_table_find(table, 0x13f)), "with spaces");
	scratch_append_text("perf-7.map", "_short\n");
	assert_true(perf_map_refresh(&map));
	assert_string_equal(name_of(table, symbol_table_find(table, 0x200)), "cut_short");

	assert_string_equal(name_of(table, perf_map_find_sure(&map, 0x200)), "cut_short");

	/* Written again in place, and longer. */
	assert_int_equal(truncate("perf-7.map", 0), 0);
	for (int i = 0; i < 20; i++)
		scratch_append_text("perf-7.map", i ? "900 10 again\n" : "200 10 anew\n");
	assert_true(perf_map_refresh(&map));
	assert_string_equal(name_of(table, perf_map_find_sure(&map, 0x200)), "anew");
	assert_int_equal(table->count, 2);

	assert_int_equal(truncate("perf-7.map", 0), 0);
	assert_true(perf_map_refresh(&map));
	assert_int_equal(table->count, 0);
	perf_map_free(&map);
}

static size_t count_functions(const char *path)
{
	struct symbol_table table = { 0 };
	struct elf_file file;

	if (!elf_file_open(&file, open_regular_file(path)))
		return 0;
	elf_file_functions(&file, &table);
	elf_file_close(&file);

	size_t count = table.count;

	symbol_table_free(&table);
	return count;
}

/* Most damage goes to the two ends, where the headers and tables are. */
static void damaged_elf_files_give_no_more_than_whole_ones(void **state)
{
	char *path = heap_format("%s/tests/profiler/workload", getenv("PMUDB_BUILD"));
	FILE *original = heap_check(fopen(path, "r"));
	static uint8_t whole[1 << 20];
	static uint8_t damaged[sizeof(whole)];
	size_t size = fread(whole, 1, sizeof(whole), original);
	size_t functions = count_functions(path);
	unsigned seed = 1;

	(void)state;
	fclose(original);
	free(path);
	assert_true(functions > 10);
	for (int round = 0; round < 1000; round++) {
		memcpy(damaged, whole, size);
		for (int i = 0; i < 20; i++) {
			size_t at = (size_t)rand_r(&seed) % (i ? 6000 : 1000);

			damaged[i ? size - 1 - at : at] = (uint8_t)rand_r(&seed);
		}
		scratch_append("elf", damaged, round % 4 ? size : (size_t)rand_r(&seed) % size);
		assert_in_range(count_functions("elf"), 0, functions + 20);
		unlink("elf");
	}
	assert_int_equal(mkfifo("elf", 0600), 0);
	assert_int_equal(open_regular_file("elf"), -1);
}

/* Big-endian PowerPC has function descriptors, and MIPS16 code has odd addresses. */
static void other_architectures_give_code_addresses(void **state)
{
	static const char *const compilers[] = {
		"powerpc64-linux-gnu-gcc", "mips-linux-gnu-gcc -mips16 -fno-pic -mno-abicalls"
	};

	(void)state;
	scratch_append_text("f.c", "int first(int n) { return 3 * n; }\n");
	for (size_t i = 0; i < sizeof(compilers) / sizeof(*compilers); i++) {
		char *command = heap_format("%s -nostdlib -static -efirst -Wl,-Ttext=0x500000 f.c",
					    compilers[i]);
		int status = system(command);
		struct symbol_table table = { 0 };
		struct elf_file file;

		free(command);
		if (WEXITSTATUS(status) == 127)
			skip();
		assert_true(elf_file_open(&file, open_regular_file("a.out")));
		elf_file_functions(&file, &table);
		assert_string_equal(name_of(&table, symbol_table_find(&table, 0x500000)), "first");
		symbol_table_free(&table);
		elf_file_close(&file);
		unlink("a.out");
	}
}

static void a_power_debug_file_needs_its_programs_descriptors(void **state)
{
	struct symbol_table alone = { 0 };
	struct symbol_table both = { 0 };
	struct elf_file program;
	struct elf_file debug;

	(void)state;
	scratch_append_text("f.c",
			    "asm(\".text; label: nop\"); int first(int n) { return 3 * n; }\n");

	int status =
		system("p=powerpc64-linux-gnu; $p-gcc -nostdlib -static -efirst "
		       "-Wl,-Ttext=0x500000 f.c && $p-objcopy --only-keep-debug a.out debug && "
		       "$p-strip a.out");

	if (WEXITSTATUS(status) == 127)
		skip();
	assert_true(elf_file_open(&program, open_regular_file("a.out")));
	assert_true(elf_file_open(&debug, open_regular_file("debug")));
	elf_file_functions_with(&debug, &program, &both);
	assert_string_equal(name_of(&both, symbol_table_find(&both, 0x500000)), "label");
	assert_string_equal(name_of(&both, symbol_table_find(&both, 0x500008)), "first");
	elf_file_functions(&debug, &alone);
	assert_null(symbol_table_find(&alone, 0x500008));
	symbol_table_free(&both);
	symbol_table_free(&alone);
	elf_file_close(&program);
	elf_file_close(&debug);
}

static uint64_t fingerprint_after(const char *command)
{
	struct elf_file file;

	assert_int_equal(system(command), 0);
	assert_true(elf_file_open(&file, open_regular_file("a.out")));

	uint64_t fingerprint = elf_file_fingerprint(&file);

	elf_file_close(&file);
	return fingerprint;
}

static void a_fingerprint_follows_the_code_alone(void **state)
{
	(void)state;
	scratch_append_text("f.c", "int main(int n, char **words) { return N * n; }\n");

	uint64_t first = fingerprint_after("cc -g -DN=3 -Wl,-z,noseparate-code f.c");

	assert_int_equal(fingerprint_after("strip a.out"), first);
	assert_int_not_equal(fingerprint_after("cc -g -DN=7 -Wl,-z,noseparate-code f.c"), first);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(searches_agree_with_looking_at_every_symbol),
		scratch_test(kallsyms_gives_every_function_and_reads_no_further_than_needed),
		scratch_test(a_saved_kallsyms_names_each_address_as_a_scan_does),
		scratch_test(a_damaged_kallsyms_gives_only_names_that_it_has),
		scratch_test(a_perf_map_is_followed_as_it_grows),
		scratch_test(other_architectures_give_code_addresses),
		scratch_test(a_power_debug_file_needs_its_programs_descriptors),
		scratch_test(a_fingerprint_follows_the_code_alone),
		scratch_test(damaged_elf_files_give_no_more_than_whole_ones),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
