# From pmudb/table.h, the list of each struct's fields, so that a new one needs no word here.
/^struct pmudb[a-z_]* {$/,/^};$/{
	s/^struct \(.*\) {$/#undef ROW\
#define ROW struct \1\
static const struct column \1_columns[] = {/p
	s/^	\(u*int[0-9]*_t\) \([a-z_0-9]*\)[;[].*/	COLUMN(\1, \2),/p
	/^};$/p
}
