/*
 * Print each metric's operands and value, for seeded counts. It needs only putchar(), so that it
 * runs on a bare target too.
 */
#include <pmudb/metric.h>

int putchar(int letter);

enum round { LARGE, MIDDLING, TINY, WITH_GAPS, ROUNDS };

static uint64_t next_random(void)
{
	static uint64_t state = 0x9e3779b97f4a7c15U;

	state ^= state << 13;
	state ^= state >> 7;
	state ^= state << 17;
	return state;
}

static void put_text(const char *text)
{
	while (*text)
		putchar(*text++);
	putchar('\t');
}

static void put_double(double value)
{
	union {
		double value;
		uint64_t bits;
	} number = { value };

	for (int shift = 60; shift >= 0; shift -= 4)
		putchar("0123456789abcdef"[number.bits >> shift & 0xf]);
	putchar('\t');
}

static void put_round(const struct pmudb_cpu *cpu, const struct pmudb_metric *metric,
		      enum round round)
{
	static const unsigned shifts[ROUNDS] = { 16, 44, 62, 62 };
	double operands[PMUDB_MAX_OPERANDS];

	put_text(pmudb_cpu_id(cpu));
	put_text(pmudb_text(cpu, metric->name));
	for (size_t i = 0; i < metric->operand_count; i++) {
		uint64_t count = next_random() >> shifts[round];

		operands[i] = round == WITH_GAPS && count == 3 ? PMUDB_MISSING : (double)count;
		put_text(pmudb_metric_operand(cpu, metric, i));
		put_double(operands[i]);
	}

	struct pmudb_value value = pmudb_evaluate(cpu, metric, operands);

	put_text(pmudb_reason_text(value.reason));
	put_double(value.value);
	putchar('\n');
}

int main(void)
{
	for (size_t i = 0; i < pmudb_cpu_count(pmudb_tables()); i++) {
		const struct pmudb_cpu *cpu = pmudb_cpu_at(pmudb_tables(), i);

		for (size_t j = 0; pmudb_metric_at(cpu, j); j++)
			for (enum round round = 0; round < ROUNDS; round++)
				put_round(cpu, pmudb_metric_at(cpu, j), round);
	}
	return 0;
}
