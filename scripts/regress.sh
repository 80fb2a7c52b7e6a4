#!/usr/bin/env bash
# Usage: scripts/regress.sh [-impl NAME] [-rounds R] [-seconds S] [-benchtime D] [-threshold PERCENT] REV [PROBLEM]
# Races this repository's working tree against a revision, and exits 1 if it is significantly slower.
# Each benchmark gets at least R rounds, and up to S seconds while its verdict is in doubt.
# For any other repository, run lab diff there.
# Example: scripts/regress.sh -impl frontier HEAD jelly

# shellcheck source=scripts/lib.sh
source "$(dirname "$0")/lib.sh"
impl='' rounds=10 seconds=10 benchtime=20ms threshold=5%
parse_flags "impl rounds seconds benchtime threshold" 1 2 "$@"
require_count rounds "$rounds" 10
require_count seconds "$seconds" 0
[[ -z $impl || $impl =~ ^[A-Za-z0-9_]+$ && ${#arguments[@]} == 2 ]] || fail 2 "-impl takes one name, and needs a PROBLEM"
build_commands
pattern=$(pattern_of "${arguments[1]-}")
if [[ -n $impl ]]; then
  lab list | grep -A1 "^${arguments[1]}:" | tail -n 1 | grep -qw -- "$impl" || fail 2 "${arguments[1]} has no implementation \"$impl\"; see lab list"
  pattern="$pattern/phase/././impl=$impl\$|$pattern/shape/./impl=$impl\$" # scan's names have no phase
fi

cd "$root"
lab diff ./bench -old "${arguments[0]}" -bench "$pattern" -units ns/op -threshold "$threshold" \
  -min-rounds "$rounds" -time "${seconds}s1ms" -benchtime "$benchtime"
