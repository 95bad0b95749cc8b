/* From a metric's nodes to the steps that libpmudb runs. What it uses twice is worked out once. */
#include "loader.h"

struct writer {
	struct loader *loader;
	struct metric_decl *metric;
	VECTOR(struct node *) inputs;
	bool is_busy[STEP_REGISTERS];
	bool is_full;
};

static void count_uses(struct writer *writer, struct node *node)
{
	struct arena *arena = &writer->loader->arena;

	if (node->uses++)
		return;
	if (node->key.left) {
		count_uses(writer, node->key.left);
		count_uses(writer, node->key.right);
	} else if (text_starts_with(node->operand, "#")) {
		*VECTOR_ADD(arena, writer->inputs) = node;
	} else if (node->key.operation == STEP_OPERAND) {
		*VECTOR_ADD(arena, writer->metric->operands) = node;
	}
}

static uint32_t take_register(struct writer *writer)
{
	bool *spare = memchr(writer->is_busy, false, sizeof(writer->is_busy));

	writer->is_full |= !spare;
	if (!spare)
		return 0;
	*spare = true;
	return (uint32_t)(spare - writer->is_busy);
}

/* An operand or a number is loaded for each use, so it holds no register in between. */
static void use_up(struct writer *writer, struct node *node, uint32_t place)
{
	node->is_held &= --node->uses != 0;
	writer->is_busy[place] = node->is_held;
}

/* Returns the register that has the value of @node. */
static uint32_t write_node(struct writer *writer, struct node *node)
{
	struct arena *arena = &writer->loader->arena;
	struct metric_decl *metric = writer->metric;
	const struct node_key *key = &node->key;

	if (node->is_held)
		return node->place;
	if (!key->left) {
		uint32_t to = take_register(writer);

		*VECTOR_ADD(arena, metric->steps) = STEP(key->operation, to, node->place, 0);
		if (key->operation == STEP_NUMBER) {
			*VECTOR_ADD(arena, metric->steps) = (uint32_t)key->bits;
			*VECTOR_ADD(arena, metric->steps) = (uint32_t)(key->bits >> 32);
		}
		return to;
	}

	uint32_t left = write_node(writer, key->left);
	uint32_t right = write_node(writer, key->right);

	use_up(writer, key->left, left);
	use_up(writer, key->right, right);
	node->place = take_register(writer);
	node->is_held = true;
	*VECTOR_ADD(arena, metric->steps) = STEP(key->operation, node->place, left, right);
	return node->place;
}

void write_steps(struct loader *loader, struct metric_decl *metric)
{
	struct writer writer = { .loader = loader, .metric = metric };

	count_uses(&writer, metric->root);
	metric->row.event_count = (uint32_t)metric->operands.count;
	VECTOR_EACH(input, writer.inputs)
		*VECTOR_ADD(&loader->arena, metric->operands) = *input;
	VECTOR_EACH(operand, metric->operands)
		(*operand)->place = metric->row.operand_count++;
	use_up(&writer, metric->root, write_node(&writer, metric->root));
	metric->row.step_count = (uint32_t)metric->steps.count;

	loader->step_count += metric->steps.count;
	if (writer.is_full || metric->row.operand_count > PMUDB_MAX_OPERANDS)
		diagnose(loader, metric->name.start, DIAG_LIMIT,
			 "%.*s has more than %d events and inputs, or needs %d values at once",
			 TEXT_ARGS(metric->name), PMUDB_MAX_OPERANDS, STEP_REGISTERS);
	else if (loader->step_count > LOAD_MAX_STEPS)
		diagnose(loader, metric->name.start, DIAG_LIMIT,
			 "together, the metrics take more than %d steps", LOAD_MAX_STEPS);
}
