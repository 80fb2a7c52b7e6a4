# shellcheck shell=bash
# What the scripts share. Sourcing it gives $root, and $scratch, which is removed on exit.

set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

suite=quick
benchtime=50ms
arguments=()

# fail CODE MESSAGE
fail() {
  echo "$(basename "$0"): $2" >&2
  exit "$1"
}

# parse_flags "NAME..." LEAST MOST ARGS... sets a variable for each -NAME VALUE,
# and collects from LEAST to MOST other arguments. -h prints the script's opening comment.
parse_flags() {
  local known=" $1 " least=$2 most=$3 name
  shift 3
  while (($#)); do
    name=${1#-} name=${name#-}
    case $1 in
      -h | -help | --help) sed -n '2,/^$/s/^# \{0,1\}//p' "$0" && exit 0 ;;
      -?*=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" ;;
      -?*)
        [[ $known == *" $name "* && $# -gt 1 ]] || fail 2 "unknown flag or missing value: $1; see -h"
        printf -v "$name" %s "$2"
        shift 2
        ;;
      *) arguments+=("$1") && shift ;;
    esac
  done
  ((${#arguments[@]} >= least && ${#arguments[@]} <= most)) || fail 2 "wrong number of arguments; see -h"
}

# require_count FLAG VALUE LEAST
require_count() {
  [[ $2 =~ ^(0|[1-9][0-9]*)$ && $2 -ge $3 ]] || fail 2 "-$1 must be a whole number, at least $3"
}

benchstat() { go -C "$root" tool benchstat "$@"; }

# new_folder LABEL prints the path of a new folder under results/local.
new_folder() {
  mkdir -p "$root/results/local"
  mktemp -d "$root/results/local/$1-$(date +%Y%m%d-%H%M%S)-XXX"
}

# build_benchmarks NAME SOURCE [FLAGS...] builds SOURCE's benchmarks as $scratch/NAME.
# It notes the commit now, as the checkout may change while they run.
build_benchmarks() {
  git -C "$2" describe --always --exclude '*' --abbrev=12 --dirty=-modified >"$scratch/$1.commit" 2>/dev/null ||
    echo unknown >"$scratch/$1.commit"
  go -C "$2" test -c -o "$scratch/$1" "${@:3}" ./bench
}

# benchmarks_of NAME [PROBLEM] prints a pattern for each Benchmark function, or for PROBLEM's.
benchmarks_of() {
  local all
  all=$("$scratch/$1" -test.list '^Benchmark' | sed 's/^Benchmark//' | tr '[:upper:]' '[:lower:]')
  [[ -z ${2-} ]] || grep -qxF -- "$2" <<<"$all" || fail 2 "unknown problem \"$2\"; known: ${all//$'\n'/, }"
  while read -r name; do echo "(?i)^Benchmark$name\$"; done <<<"${2:-$all}"
}

# sample NAME PATTERN [FLAGS...] prints one sample of each matching case. It takes
# a process each time, as go test -count neither interleaves nor fails on a later repetition.
sample() {
  local output
  if ! output=$(cd "$root" && "$scratch/$1" -test.run '^$' -test.bench "$2" -test.benchtime "$benchtime" -suite "$suite" "${@:3}"); then
    echo "$output" >&2
    fail 1 "a benchmark failed"
  fi
  awk -v commit="$(cat "$scratch/$1.commit")" '/^commit: / { $2 = commit } 1' <<<"$output"
}

# alternate FOLDER ROUNDS SECONDS PATTERNS A B appends samples of two builds to FOLDER/A.txt
# and FOLDER/B.txt. PATTERNS has one a line, and each gets at least ROUNDS and SECONDS.
# The builds take turns to go first.
alternate() {
  local round began pattern build order=("$5" "$6")
  while read -r pattern; do
    echo "racing $pattern for at least $2 rounds and $3 s" >&2
    for ((round = 1, began = SECONDS; round <= $2 || SECONDS - began < $3; round++)); do
      for build in "${order[@]}"; do sample "$build" "$pattern" >>"$1/$build.txt"; done
      order=("${order[1]}" "${order[0]}")
      ((round > $2)) || echo "round $round" >&2
    done
  done <<<"$4"
}
