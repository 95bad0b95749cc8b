/* Apart from the table, which pmud-agent builds without xxHash. */
#include "hash.h"
#include "key_table.h"

struct key key_join(struct key first, struct key second)
{
	const struct key both[] = { first, second };
	const XXH128_hash_t hash = XXH3_128bits(both, sizeof(both));

	return (struct key){ { hash.low64, hash.high64 } };
}
