#!/usr/bin/env bash
# Usage: scripts/bench.sh [-suite quick|full] [-rounds R] [-benchtime D] [PROBLEM]
# Runs go test -bench R times, and compares the implementations with benchstat.
# Example: scripts/bench.sh -rounds 6 labels

# shellcheck source=scripts/lib.sh
source "$(dirname "$0")/lib.sh"
suite=quick rounds=6 benchtime=50ms
parse_flags "suite rounds benchtime" 0 1 "$@"
require_count rounds "$rounds" 1
[[ $suite == quick || $suite == full ]] || fail 2 "unknown suite \"$suite\"; known: quick, full"
build_commands
pattern=$(pattern_of "${arguments[0]-}")

results=$(new_folder bench)/bench.txt
# go test -count would neither interleave, nor fail on a later repetition.
for ((round = 1; round <= rounds; round++)); do
  echo "round $round of $rounds" >&2
  go -C "$root" test ./bench -run '^$' -bench "$pattern" -benchtime "$benchtime" -timeout 0 -suite "$suite" >>"$results" ||
    fail 1 "a benchmark failed: $(tail "$results")"
done
"$root/scripts/compare.sh" "$results"
echo "results: $results" >&2
