load_include = include_directories('.')

grammar = custom_target('grammar',
  input: 'grammar.y',
  output: ['grammar.c', 'grammar.h'],
  command: [find_program('bison', native: true), '-Wall', '--output=@OUTPUT0@',
    '--defines=@OUTPUT1@', '@INPUT@'],
)
lexer = custom_target('lexer',
  input: 'lexer.l',
  output: 'lexer.c',
  command: [find_program('flex', native: true), '--outfile=@OUTPUT@', '@INPUT@'],
)
oprofile_types = custom_target('oprofile-types',
  input: '../../events/oprofile-types',
  output: 'oprofile_types.c',
  depfile: 'oprofile_types.d',
  command: [find_program('embed-types.sh', native: true), '@INPUT@', '@OUTPUT@', '@DEPFILE@'],
)

load_sources = [grammar, lexer, oprofile_types] + files(
  'check_events.c',
  'check_masks.c',
  'diagnostics.c',
  'fields.c',
  'formula_text.c',
  'infer.c',
  'load.c',
  'model.c',
  'pack.c',
  'parse.c',
  'read_events.c',
  'read_groups.c',
  'read_identity.c',
  'read_mappings.c',
  'read_masks.c',
  'read_metrics.c',
  'read_traits.c',
  'resolve.c',
  'resolve_metrics.c',
  'source.c',
  'tree.c',
  'write_steps.c',
)
