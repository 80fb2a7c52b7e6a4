#!/usr/bin/env bash
# Usage: scripts/calibrate.sh [-trials T] [-rounds R] [-benchtime D]
# Measures on this machine how often lab compare raises an alarm for identical
# code, and for code that does 10% more work.
# Example: scripts/calibrate.sh -trials 5

# shellcheck source=scripts/lib.sh
source "$(dirname "$0")/lib.sh"
trials=20 rounds=40 benchtime=20ms
parse_flags "trials rounds benchtime" 0 0 "$@"
require_count trials "$trials" 1
require_count rounds "$rounds" 6

cases='Network/solve/random/n=50$|Labels/solve/random/n=300$/sieve|Jelly/solve/random/n=30$/frontier'
build_benchmarks current "$root"
go -C "$root" build -o "$scratch/lab" ./cmd/lab

# alarms SIDE prints 1 if the gate fails that side, and 0 if it passes.
alarms() {
  local code=0
  "$scratch/lab" compare "$scratch/old.txt" "$scratch/$1.txt" >/dev/null 2>"$scratch/errors" || code=$?
  ((code <= 1)) || fail 3 "$(cat "$scratch/errors")"
  echo "$code"
}

false_alarms=0 caught=0 sides=(old same slower)
for ((trial = 1; trial <= trials; trial++)); do
  rm -f "$scratch"/*.txt
  for ((round = 0; round < rounds; round++)); do
    for side in "${sides[@]}"; do
      sample current "$cases" -extra-work "$([[ $side == slower ]] && echo 10 || echo 0)" >>"$scratch/$side.txt"
    done
    sides=("${sides[@]:1}" "${sides[0]}")
  done
  same=$(alarms same)
  slower=$(alarms slower)
  false_alarms=$((false_alarms + same)) caught=$((caught + slower))
  echo "trial $trial of $trials: $false_alarms false alarms, $caught caught" >&2
done
echo "identical code: $false_alarms alarms in $trials comparisons"
echo "10% more work: $caught alarms in $trials comparisons"
echo "run time: $SECONDS s"
