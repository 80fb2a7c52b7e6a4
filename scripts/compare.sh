#!/usr/bin/env bash
# Usage: scripts/compare.sh [-base NAME] [FILE]
# Prints benchstat's tables with the implementations as columns, the baseline or NAME first.
# Without FILE it reads standard input if that is redirected, and else the latest local run.
# Example: scripts/compare.sh -base cover results/bench.txt

# shellcheck source=scripts/lib.sh
source "$(dirname "$0")/lib.sh"
base=
parse_flags base 0 1 "$@"

file=${arguments[0]-}
if [[ -z $file && ! -p /dev/stdin && ! -f /dev/stdin ]]; then
  for run in "$root"/results/local/*/bench.txt; do
    [[ ! -f $run || $file -nt $run ]] || file=$run
  done
  [[ -n $file ]] || fail 1 "there is no local run yet; give a FILE, or run scripts/bench.sh"
fi
[[ ${file:=-} == - || -r $file && ! -d $file ]] || fail 1 "cannot read $file"
# Benchstat prints nothing for UTF-16, and results are ASCII, so the other bytes can go.
cat -- "$file" | LC_ALL=C tr -d '\000\r\200-\377' >"$scratch/results"

# A line for each Benchmark function: its name, and its implementations as first seen.
columns=$(awk -v base="$base" '
  /^Benchmark[A-Za-z0-9_]+\/[^ \t]*impl=[A-Za-z0-9_]+.* ns\/op/ {
    name = substr($1, 10, index($1, "/") - 10)
    match($1, /impl=[A-Za-z0-9_]+/)
    impl = substr($1, RSTART + 5, RLENGTH - 5)
    if (!(name in list)) order[++count] = name
    if (!seen[name, impl]++) list[name] = impl == base ? " " impl list[name] : list[name] " " impl
  }
  END { for (i = 1; i <= count; i++) print order[i] list[order[i]] }' "$scratch/results")
[[ -n $columns ]] || fail 1 "$file has no benchmark results with an impl= key"
[[ -z $base || "${columns//$'\n'/ } " == *" $base "* ]] || fail 2 "unknown base \"$base\"; known: $(cut -d' ' -f2- <<<"$columns" | xargs)"

while read -r name implementations; do
  benchstat -filter ".name:$name" -table .config,.name,/phase -row /shape,/n@num -col "/impl@($implementations)" "$scratch/results"
  echo
done <<<"$columns"
