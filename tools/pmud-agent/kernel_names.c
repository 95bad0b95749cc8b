#include "kernel_names.h"

#include <limits.h>

#include "heap.h"
#include "records/wire.h"

/* Code that is in no file. perf then takes the name from the record. */
enum { KSYMBOL_OUT_OF_LINE = 2 };

static void send_part(struct link *link, uint64_t start, uint64_t size, const char *module)
{
	const uint64_t words[] = { WIRE_KERNEL_PART, start, size };
	char build_id[BUILD_ID_TEXT_SIZE];

	kernel_build_id("", module, build_id);
	link_add(link, WIRE_EXTRA, 0, words, sizeof(words), TEXTS(module ? module : "", build_id),
		 NULL);
}

static void send_function(struct link *link, uint64_t start, uint64_t size, const char *name)
{
	const struct {
		uint64_t start;
		uint32_t size;
		uint16_t type;
		uint16_t flags;
	} fields = { start, (uint32_t)size, KSYMBOL_OUT_OF_LINE, 0 };

	link_add(link, WIRE_KSYMBOL, 0, &fields, sizeof(fields), TEXTS(name),
		 &(struct record_trailer){ 0 });
}

static void read_kernel(struct kernel_names *names)
{
	struct kallsyms *kallsyms = &names->kallsyms;

	kallsyms_open(kallsyms, "/proc/kallsyms");
	kallsyms_covers(kallsyms, UINT64_MAX);
	names->sent = heap_zeroed(kallsyms->packed.count / CHAR_BIT + 1, 1);
	if (kallsyms->end)
		send_part(names->link, kallsyms->base, kallsyms->end, NULL);
}

static void check_modules(struct kernel_names *names)
{
	names->modules_checked = true;
	if (!modules_refresh(&names->modules, ""))
		return;

	/* Other code may lie where one was, so each gives way to a part that holds nothing. */
	VECTOR_EACH(base, names->sent_modules)
		send_part(names->link, *base, 1, "unloaded");
	names->sent_modules.count = 0;
	key_table_free(&names->sent_in_modules);
}

void kernel_names_prepare(struct kernel_names *names)
{
	read_kernel(names);
	check_modules(names);
}

static void send_in_kernel(struct kernel_names *names, uint64_t address)
{
	const struct kallsyms *kallsyms = &names->kallsyms;
	struct kernel_function function;
	char name[KALLSYMS_NAME_SIZE];

	kallsyms_find(kallsyms, address - kallsyms->base, &function);

	const size_t place = (size_t)(function.packed_name - kallsyms->packed.items);
	const uint8_t bit = (uint8_t)(1 << place % CHAR_BIT);

	if (names->sent[place / CHAR_BIT] & bit)
		return;
	names->sent[place / CHAR_BIT] |= bit;
	kallsyms_name(kallsyms, &function, name);
	send_function(names->link, kallsyms->base + function.start, function.size, name);
}

static bool is_new(struct key_table *table, uint64_t address, bool is_module)
{
	const uint32_t known = table->count;

	return key_table_add(table, key_of(address, is_module, 0)) > known;
}

static void send_in_module(struct kernel_names *names, uint64_t address)
{
	if (!names->modules_checked)
		check_modules(names);

	const struct module *module = modules_find(&names->modules, address);

	if (!module)
		return;
	if (is_new(&names->sent_in_modules, module->base, true)) {
		*VECTOR_ADD(HEAP, names->sent_modules) = module->base;
		send_part(names->link, module->base, module->size, module->name);
	}

	const struct symbol *symbol = symbol_table_find(&module->symbols, address - module->base);

	if (symbol && is_new(&names->sent_in_modules, module->base + symbol->start, false))
		send_function(names->link, module->base + symbol->start, symbol->size,
			      symbol_name(&module->symbols, symbol));
}

static void send_name(struct kernel_names *names, uint64_t address)
{
	if (!names->sent)
		read_kernel(names);
	if (kallsyms_covers(&names->kallsyms, address))
		send_in_kernel(names, address);
	else
		send_in_module(names, address);
}

void kernel_names_send(struct kernel_names *names, const struct perf_record *record)
{
	const struct record_words *chain = &record->sample.chain;

	if ((record->header.misc & PERF_RECORD_MISC_CPUMODE_MASK) != PERF_RECORD_MISC_KERNEL)
		return;
	send_name(names, record->sample.ip);
	for (size_t i = 0; i < chain->count && chain->items[i] != PERF_CONTEXT_USER; i++) {
		if (chain->items[i] >= PERF_CONTEXT_MAX)
			continue;
		/* A call that never returns may end its function. */
		send_name(names, chain->items[i] - 1);
		send_name(names, chain->items[i]);
	}
}

void kernel_names_free(struct kernel_names *names)
{
	kallsyms_close(&names->kallsyms);
	modules_free(&names->modules);
	key_table_free(&names->sent_in_modules);
	free(names->sent_modules.items);
	free(names->sent);
}
