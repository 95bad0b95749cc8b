/* What keeps programs working from one version of the library to the next. */
#include <pmudb/poll.h>

#include "unit.h"

static void tables_of_another_version_have_no_cpus(void **state)
{
	struct pmudb other = *pmudb_tables();

	(void)state;
	other.version++;
	assert_int_equal(pmudb_check_tables(pmudb_tables()), PMUDB_OK);
	assert_int_equal(pmudb_check_tables(&other), PMUDB_ERR_VERSION);
	assert_int_equal(pmudb_cpu_count(&other), 0);
	assert_null(pmudb_cpu_at(&other, 0));
	assert_null(pmudb_find_cpu(&other, "74K"));
	assert_null(pmudb_detect_cpu(&other, "cpu model : MIPS 74Kc", 21));
}

static void every_number_has_words(void **state)
{
	(void)state;
	assert_string_equal(pmudb_status_text(PMUDB_ERR_UNKNOWN_EVENT), "no such event");
	assert_non_null(strstr(pmudb_status_text(PMUDB_ERR_VERSION), "version"));
	assert_string_equal(pmudb_status_text(PMUDB_ERR_VERSION + 1), "unknown");
	assert_string_equal(pmudb_rule_name(PMUDB_RULE_COUNTERS), "counters");
	assert_string_equal(pmudb_rule_name(PMUDB_RULE_AMBIGUOUS), "ambiguous");
	assert_non_null(strstr(pmudb_rule_text(PMUDB_RULE_AMBIGUOUS), "MMCR1"));
	assert_string_equal(pmudb_rule_name((enum pmudb_rule)UINT32_MAX), "unknown");
}

static void kinds_have_names_of_their_own(void **state)
{
	unsigned count = 0;

	(void)state;
	for (; pmudb_kind_info(count); count++)
		for (unsigned other = 0; other < count; other++)
			assert_string_not_equal(pmudb_kind_info(other)->name,
						pmudb_kind_info(count)->name);
	for (size_t i = 0; i < pmudb_cpu_count(pmudb_tables()); i++)
		assert_in_range(pmudb_cpu_at(pmudb_tables(), i)->kind, 0, count - 1);
	assert_true(pmudb_has(cpu_named("v66"), PMUDB_HAS_CHAINS));
	assert_false(pmudb_has(cpu_named("74K"), PMUDB_HAS_CHAINS));
}

/* As in 0.1, on a machine with 64-bit pointers. */
static void structs_of_callers_keep_their_sizes(void **state)
{
	(void)state;
	assert_int_equal(sizeof(struct pmudb_mask_entry), 16);
	assert_int_equal(sizeof(struct pmudb_register), 24);
	if (sizeof(void *) != 8)
		return;
	assert_int_equal(sizeof(struct pmudb_request), 40);
	assert_int_equal(sizeof(struct pmudb_options), 16);
	assert_int_equal(sizeof(struct pmudb_conflict), 16);
	assert_int_equal(sizeof(struct pmudb_run), 2192);
	assert_int_equal(sizeof(struct pmudb_perf), 32);
	assert_int_equal(sizeof(struct pmudb_match), 40);
	assert_int_equal(sizeof(struct pmudb_poller), 168);
}

static uint64_t config_of(const struct pmudb_cpu *cpu, uint64_t config, const char *name)
{
	struct pmudb_request request;
	struct pmudb_perf perf;
	struct pmudb_run run;

	assert_int_equal(pmudb_request_raw(cpu, config, &request), PMUDB_OK);
	assert_string_equal(pmudb_event_name(cpu, request.event), name);
	assert_int_equal(pmudb_check(cpu, &request, 1, NULL, &run, NULL), PMUDB_OK);
	assert_int_equal(pmudb_encode_perf(cpu, &request, run.placements, &perf), PMUDB_OK);
	assert_int_equal(perf.type, 4);
	return perf.config;
}

static void a_raw_config_stays_what_it_is(void **state)
{
	struct pmudb_request request;

	(void)state;
	assert_int_equal(config_of(cpu_named("34K"), 0x86, "DTLB_MISSES"), 0x86);
	assert_int_equal(config_of(cpu_named("generic"), 0x1, ""), 0x1);
	assert_int_equal(config_of(cpu_named("generic"), 0x53000000c0, ""), 0x53000000c0);
	assert_int_equal(config_of(cpu_named("power6"), 0x2000ee, ""), 0x2000ee);
	assert_int_equal(pmudb_request_raw(cpu_named("power6"), 0x5000ee, &request),
			 PMUDB_ERR_UNKNOWN_EVENT);
	assert_int_equal(pmudb_request_raw(cpu_named("v66"), 0x3, &request),
			 PMUDB_ERR_UNKNOWN_EVENT);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(tables_of_another_version_have_no_cpus),
		cmocka_unit_test(every_number_has_words),
		cmocka_unit_test(kinds_have_names_of_their_own),
		cmocka_unit_test(structs_of_callers_keep_their_sizes),
		cmocka_unit_test(a_raw_config_stays_what_it_is),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
