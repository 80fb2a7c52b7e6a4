#!/usr/bin/env bash
# Usage: scripts/bench.sh [-suite quick|full] [-rounds R] [-benchtime D] [PROBLEM]
# Runs go test -bench in interleaved rounds, and compares the implementations with benchstat.
# Example: scripts/bench.sh -rounds 6 labels

# shellcheck source=scripts/lib.sh
source "$(dirname "$0")/lib.sh"
rounds=6
parse_flags "suite rounds benchtime" 0 1 "$@"
require_count rounds "$rounds" 1
[[ $suite == quick || $suite == full ]] || fail 2 "unknown suite \"$suite\"; known: quick, full"

build_benchmarks current "$root"
patterns=$(benchmarks_of current "${arguments[0]-}")
results=$(new_folder bench)/bench.txt
for ((round = 1; round <= rounds; round++)); do
  echo "round $round of $rounds" >&2
  sample current "${patterns//$'\n'/|}" >>"$results"
done
"$root/scripts/compare.sh" "$results"
echo "results: $results" >&2
