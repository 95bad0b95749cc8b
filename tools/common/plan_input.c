#include "plan_input.h"

struct wanted_request {
	const struct pmudb_request *known;
	const struct pmudb_request *request;
};

static bool is_wanted(const void *key, uint32_t row)
{
	const struct wanted_request *wanted = key;

	return spec_same(&wanted->known[row], wanted->request);
}

size_t plan_input_add(struct plan_input *input, const struct pmudb_request *request)
{
	const uint64_t words[] = { (uintptr_t)request->event, (uintptr_t)request->entry,
				   request->code ^ request->count << 32 };
	uint32_t *row = index_put(&input->known, HEAP, index_hash(words, sizeof(words)), is_wanted,
				  &(struct wanted_request){ input->requests.requests, request });

	if (*row == NO_ROW) {
		*row = (uint32_t)input->requests.count;
		spec_list_append(&input->requests, request);
	}
	return *row;
}

size_t plan_input_add_set(struct plan_input *input, const struct pmudb_request *requests,
			  size_t count)
{
	*VECTOR_ADD(HEAP, input->sets) = (struct request_set){ NULL, input->members.count, count };
	for (size_t i = 0; i < count; i++)
		*VECTOR_ADD(HEAP, input->members) = (uint32_t)plan_input_add(input, &requests[i]);
	return input->sets.count - 1;
}

size_t plan_input_add_metric(struct plan_input *input, const struct pmudb_metric *metric)
{
	struct pmudb_request requests[PMUDB_MAX_OPERANDS];

	for (size_t i = 0; i < metric->event_count; i++)
		pmudb_metric_request(input->cpu, metric, i, &requests[i]);

	size_t set = plan_input_add_set(input, requests, metric->event_count);

	input->sets.items[set].metric = metric;
	return set;
}

const uint32_t *plan_input_members(const struct plan_input *input, size_t set, size_t *count)
{
	*count = input->sets.items[set].count;
	return *count ? input->members.items + input->sets.items[set].first_member : NULL;
}

void plan_input_free(struct plan_input *input)
{
	spec_list_free(&input->requests);
	free(input->sets.items);
	free(input->members.items);
	free(input->known.slots);
	*input = (struct plan_input){ .cpu = input->cpu };
}
