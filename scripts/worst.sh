#!/usr/bin/env bash
# Usage: scripts/worst.sh [-time D] [-seed K]
# Measures how near lab worst comes to worst cases that are known, and how far past typical inputs it gets elsewhere.
# It prints each ratio beside its target, and exits with 1 if one is missed.

# shellcheck source=scripts/lib.sh
source "$(dirname "$0")/lib.sh"
time=20s seed=1
parse_flags "time seed" 0 0 "$@"
build_commands
cd "$root"
examples=./scripts/testdata/worst
missed=0

# search FIELD ARGUMENT... prints one field of what lab worst finds, or the result of a jq expression.
search() {
  lab worst "${@:2}" -seed "$seed" -format json -out "$scratch/found" 2>"$scratch/log" | jq "$1" || fail 3 "$(cat "$scratch/log")"
}

# judge NAME RATIO BASE TARGET takes a target such as ">= 2".
judge() {
  local verdict=met
  [[ $(jq -n "$2 $4") == true ]] || verdict=MISSED missed=1
  printf '%-14s %5.2f times %-22s target %-7s %s\n' "$1" "$2" "$3" "$4" "$verdict"
}

for rival in probing substring insertion; do
  known=$(search .typical "$examples" -impl "$rival" -shape known -time 1s)
  judge "$rival" "$(search ".worst / $known" "$examples" -impl "$rival" -shape random -time "$time")" "the known worst case" ">= 0.9"
done
judge quicksort "$(search '.worst / .typical' "$examples" -impl quicksort -shape random -time "$time")" "a typical input" ">= 2"
for rival in augment cover; do
  judge "jelly $rival" "$(search '.worst / .worstShape' jelly -impl "$rival" -n 16 -time "$time")" "the worst shape" "> 1"
done
exit "$missed"
