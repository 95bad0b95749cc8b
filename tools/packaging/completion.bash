# shellcheck shell=bash
# Bash completion for pmudb's programs. Commands and options come from their --help, and CPUs and
# events from their tables, so nothing here needs to be kept in step.

# These functions share the caller's variables: program, words, word, command and database.

# Split the line up to the cursor at blanks only; bash would also split at '=' and ':'.
_pmudb_read_line() {
	local line=${COMP_LINE:0:COMP_POINT} i
	# shellcheck disable=SC2162 # A backslash does escape a blank.
	read -a words <<<"$line"
	[[ $line == *[^\\][[:blank:]] ]] && words+=('')
	word=${words[-1]}
	if [[ $word == --*=* ]]; then
		words[-1]=${word%%=*}
		word=${word#*=}
		words+=("$word")
	fi
	for ((i = 1; i < ${#words[@]} - 1; i++)); do
		case ${words[i]} in
		-c | --cpu | --cpu-type) database+=(--cpu "${words[++i]}") ;;
		--cpu=* | --cpu-type=*) database+=(--cpu "${words[i]#*=}") ;;
		--events-dir) database+=(--events-dir "${words[i + 1]/#\~/$HOME}") && ((++i)) ;;
		--events-dir=*) database+=("${words[i]}") ;;
		-*) ;;
		*) command=${command:-${words[i]}} ;;
		esac
	done
}

# Offer the lines of standard input that start with the word, in any case, after the text $1.
# They come from files, so the shell must neither expand them here nor once they are on the line.
_pmudb_offer() {
	local choice
	while IFS= read -r choice; do
		[[ ${choice,,} == "${word,,}"* ]] && printf -v choice %q "$choice" &&
			COMPREPLY+=("${1-}$choice")
	done
}

_pmudb_first_column() {
	local pmudb=pmudb
	[[ $program == */* ]] && pmudb=${program%/*}/pmudb
	"$pmudb" "$@" 2>/dev/null | awk 'NR > 1 && !/^ / && !seen[$1]++ { print $1 }'
}

_pmudb_offer_cpus() {
	local i tree=() cpus
	for ((i = 0; i < ${#database[@]}; i++)); do
		[[ ${database[i]} == --cpu ]] && ((++i)) && continue
		tree+=("${database[i]}")
	done
	cpus=$(_pmudb_first_column cpus "${tree[@]}")
	_pmudb_offer <<<"$cpus"
	((${#COMPREPLY[@]})) || _pmudb_offer < <(cut -d/ -f2 <<<"$cpus")
}

# The argument is the command that lists them, if they are not events.
_pmudb_offer_events() {
	local earlier=${word%"${word##*,}"}
	word=${word##*,}
	_pmudb_offer "$earlier" < <(_pmudb_first_column "${1-list}" "${database[@]}")
}

_pmudb_offer_words() {
	_pmudb_offer < <(printf '%s\n' "$@")
}

_pmudb_help() {
	"$program" "$@" --help 2>/dev/null
}

# Complete the value of the option before the word. Fails if that takes none.
_pmudb_offer_value() {
	case ${program##*/}:${words[-2]} in
	*:-c | *:--cpu | *:--cpu-type) _pmudb_offer_cpus ;;
	pmud:-e | pmud-agent:-e | pmucount:-e | *:--events | *:--always | *:--chain) _pmudb_offer_events ;;
	*:-M | *:--metrics) _pmudb_offer_events metrics ;;
	*:--scope) _pmudb_offer_words task cpu ;;
	pmudb:--from) _pmudb_offer_words perf-json table ;;
	pmudb-gen:--format) _pmudb_offer_words c header papi-map ;;
	pmureport:-f | pmureport:--format) _pmudb_offer_words text json folded pprof html ;;
	pmureport:-b | pmureport:--by) _pmudb_offer_words symbol image process pid thread cgroup cpu line address region ;;
	pmudb:--format)
		[[ $command == export ]] && _pmudb_offer_words oprofile perf-json
		[[ $command == matrix ]] && _pmudb_offer_words text markdown json
		;;
	*:--events-dir | *:-o | *:--output) compopt -o default 2>/dev/null ;;
	*) return 1 ;;
	esac
	return 0
}

_pmudb() {
	local program=${1/#\~/$HOME} words=() word command='' database=()
	COMPREPLY=()
	_pmudb_read_line
	_pmudb_offer_value && return
	[[ ${program##*/} == pmudb ]] || command=
	if [[ $word == -* ]]; then
		_pmudb_offer < <(_pmudb_help ${command:+"$command"} | grep -oE -- '--[a-z][a-z-]+' | sort -u)
		return
	fi
	case ${program##*/}:$command in
	pmudb:) _pmudb_offer < <(_pmudb_help | awk '/^  [a-z]/ { print $1 }') ;;
	pmudb:metrics) _pmudb_offer_events metrics ;;
	pmudb:matrix) _pmudb_offer_cpus ;;
	pmudb:list | pmudb:show | pmudb:check | pmudb:plan | *ophelp:) _pmudb_offer_events ;;
	pmud: | pmud-agent: | pmucount:)
		[[ $word == */* ]] || _pmudb_offer < <(compgen -c -- "$word")
		compopt -o default 2>/dev/null
		;;
	*) compopt -o default 2>/dev/null ;;
	esac
	return 0
}

complete -F _pmudb pmudb pmudb-gen pmudb-ophelp pmud pmud-agent pmucount pmureport
