/* Finding CPUs and events, parsing specs, and detection. */
#include <ctype.h>

#include "unit.h"

static void every_name_is_found_however_it_is_typed(void **state)
{
	const struct pmudb *db = pmudb_tables();

	(void)state;
	for (size_t i = 0; i < db->cpu_count; i++) {
		const struct pmudb_cpu *cpu = pmudb_cpu_at(db, i);

		assert_ptr_equal(pmudb_find_cpu(db, pmudb_text(cpu, cpu->id)), cpu);
		for (size_t j = 0; j < cpu->event_count + cpu->member_count; j++) {
			const struct pmudb_event *row = pmudb_event_at(cpu, j);
			const char *name = pmudb_text(cpu, row->name);
			const struct pmudb_event *first = pmudb_find_event(cpu, name);
			const struct pmudb_event *choice = first;
			char typed[128] = "";
			size_t length = 0;

			while (choice && choice != row)
				choice = pmudb_next_choice(choice);
			assert_non_null(choice);

			for (; name[length]; length++)
				typed[length] =
					(char)(name[length] == '_' ? '-' : tolower(name[length]));
			assert_ptr_equal(pmudb_find_event(cpu, typed), first);
			typed[length] = '!';
			assert_null(pmudb_find_event(cpu, typed));
		}
	}
}

static void cpus_are_found_by_model(void **state)
{
	(void)state;
	assert_ptr_equal(cpu_named("74k"), cpu_named("mips/74K"));
	assert_ptr_equal(cpu_named("PPC64/Power6"), cpu_named("power6"));
	assert_null(pmudb_find_cpu(pmudb_tables(), "mips"));
	assert_null(pmudb_find_cpu(pmudb_tables(), ""));
	assert_null(pmudb_find_cpu(pmudb_tables(), "mips/24K-family"));
}

static void right_spellings_are_aliases(void **state)
{
	static const char *const cases[][3] = {
		{ "74K", "INT_MUL_DIV_INSNS", "NT_MUL_DIV_INSNS" },
		{ "r12000", "QUADWORDS_WRITEBACK_FROM_SC", "QUADWORRDS_WRITEBACK_FROM_SC" },
		{ "power6", "pm_vmx_complex_issued", "PM_VMX_COMPLEX_ISUED" },
		{ "v73", "HVXST_L2_SECONDARY_MISS", "HVXST_L2_SECODARY_MISS" },
	};

	(void)state;
	for (size_t i = 0; i < LENGTH(cases); i++) {
		const struct pmudb_cpu *cpu = cpu_named(cases[i][0]);

		assert_string_equal(pmudb_text(cpu, request_for(cpu, cases[i][1]).event->name),
				    cases[i][2]);
	}
	assert_int_equal(request_for(cpu_named("sb1"), "DCACHE_READ_MISS").code, 0x3);
	assert_int_equal(request_for(cpu_named("sb1"), "DCACHE_READ_MISS_0XC").code, 0xc);
}

static void a_code_means_one_event_on_each_counter(void **state)
{
	const struct pmudb_cpu *cpu = cpu_named("r10000");

	(void)state;
	assert_ptr_equal(pmudb_find_code(cpu, 1, 0), pmudb_find_event(cpu, "INSTRUCTIONS_ISSUED"));
	assert_ptr_equal(pmudb_find_code(cpu, 1, 1),
			 pmudb_find_event(cpu, "INSTRUCTIONS_GRADUATED"));
	assert_null(pmudb_find_code(cpu, 1, 2));
	assert_null(pmudb_find_code(cpu, 1, 64));
	assert_null(pmudb_find_code(cpu, 0x10, 0));
}

static void specs_are_parsed(void **state)
{
	static const struct {
		const char *spec;
		uint64_t count;
		enum pmudb_status status;
		bool kernel;
		bool user;
	} cases[] = {
		{ "CYCLES", 0, PMUDB_OK, true, true },
		{ "cycles:500", 500, PMUDB_OK, true, true },
		{ "CYCLES:0x1F4:0:0", 500, PMUDB_OK, false, true },
		{ "CYCLES:01000::1:0", 512, PMUDB_OK, true, false },
		{ "CYCLES:::0:", 0, PMUDB_OK, false, true },
		{ "CYCLES:4294967297", 4294967297, PMUDB_OK, true, true },
		{ "r86:1000", 1000, PMUDB_OK, true, true },
		{ "0x406", 0, PMUDB_OK, true, true },
		{ "CYCLES:499", 0, PMUDB_ERR_BELOW_MINIMUM, false, false },
		{ "CYCLES:5k", 0, PMUDB_ERR_SYNTAX, false, false },
		{ "CYCLES:-5", 0, PMUDB_ERR_SYNTAX, false, false },
		{ "CYCLES:0x", 0, PMUDB_ERR_SYNTAX, false, false },
		{ "CYCLES:0900", 0, PMUDB_ERR_SYNTAX, false, false },
		{ "CYCLES:500:0:1:1:1", 0, PMUDB_ERR_SYNTAX, false, false },
		{ "CYCLES:18446744073709552116", 0, PMUDB_ERR_RANGE, false, false },
		{ "CYCLES:500:0:2", 0, PMUDB_ERR_RANGE, false, false },
		{ "CYCLES:500:0x100000000", 0, PMUDB_ERR_RANGE, false, false },
		{ "CYCLES:500:1", 0, PMUDB_ERR_INVALID_MASK, false, false },
		{ "CYCLES:500:any", 0, PMUDB_ERR_UNKNOWN_MASK, false, false },
		{ "CYCLES:500:0:0:0", 0, PMUDB_ERR_NO_MODE, false, false },
		{ "CYCLE", 0, PMUDB_ERR_UNKNOWN_EVENT, false, false },
		{ "r", 0, PMUDB_ERR_UNKNOWN_EVENT, false, false },
		{ "0x7f", 0, PMUDB_ERR_UNKNOWN_EVENT, false, false },
		{ "", 0, PMUDB_ERR_UNKNOWN_EVENT, false, false },
	};

	(void)state;
	for (size_t i = 0; i < LENGTH(cases); i++) {
		struct pmudb_request request;
		enum pmudb_status status = pmudb_parse_spec(cpu_named("34K"), cases[i].spec,
							    strlen(cases[i].spec), &request);

		if (status != cases[i].status)
			fail_msg("%s gave status %d", cases[i].spec, status);
		if (status != PMUDB_OK)
			continue;
		assert_int_equal(request.count, cases[i].count);
		assert_int_equal(request.kernel, cases[i].kernel);
		assert_int_equal(request.user, cases[i].user);
	}
}

static void cpus_are_detected(void **state)
{
	static const char *const cases[][2] = {
		{ "cpu : POWER6 (architected), altivec supported\nrevision : 3.1 (pvr 003e 0301)",
		  "ppc64/power6" },
		{ "processor\t: 0\ncpu\t\t: POWER6, altivec supported\nrevision : 3.1 (pvr 003e 0301)",
		  "ppc64/power6" },
		{ "cpu model : MIPS 1004Kc V2.15", "mips/1004K" },
		{ "system type\t\t: Malta\r\ncpu model\t\t: MIPS 24KEc V5.0  FPU V0.0\r\n",
		  "mips/24K" },
		{ "cpu model\t\t: MIPS 74K V4.9\n", "mips/74K" },
		{ "cpu model\t\t: SiByte SB1A V0.2\n", "mips/sb1" },
		{ "cpu model\t\t: R16000 V2.1\n", "mips/r12000" },
		{ "cpu model\t\t: ICT Loongson-2 V0.3  FPU V0.1\n", "mips/loongson2" },
		{ "cpu model\t\t: MIPS M5150 V0.0\n", NULL },
		{ "cpu model\t\t: MIPS 5KE V0.0\n", NULL },
		{ "cpu\t\t: POWER60\nrevision : 3.1 (pvr 003e 0301)", NULL },
		{ "cpu family\t: POWER6\nmodel\t: R10000\nrevision : 3.1 (pvr 003e 0301)", NULL },
		{ "", NULL },
	};

	(void)state;
	for (size_t i = 0; i < LENGTH(cases); i++)
		assert_ptr_equal(pmudb_detect_cpu(pmudb_tables(), cases[i][0], strlen(cases[i][0])),
				 cases[i][1] ? cpu_named(cases[i][1]) : NULL);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_name_is_found_however_it_is_typed),
		cmocka_unit_test(cpus_are_found_by_model),
		cmocka_unit_test(right_spellings_are_aliases),
		cmocka_unit_test(a_code_means_one_event_on_each_counter),
		cmocka_unit_test(specs_are_parsed),
		cmocka_unit_test(cpus_are_detected),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
