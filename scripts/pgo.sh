#!/usr/bin/env bash
# Usage: scripts/pgo.sh [-rounds R] [-benchtime D] [-time D] [PROBLEM]
# Profiles each default implementation on every shape for -time, and compares HEAD
# built with and without that profile. If it wins, save it as cmd/solve/default.pgo.
# Example: scripts/pgo.sh -rounds 6

# shellcheck source=scripts/lib.sh
source "$(dirname "$0")/lib.sh"
rounds=10 time=1s benchtime=100ms
parse_flags "rounds benchtime time" 0 1 "$@"
require_count rounds "$rounds" 1
build_commands
pattern_of "${arguments[0]-}" >/dev/null

folder=$(new_folder pgo)
patterns=
while read -r problem shapes; do
  [[ ${arguments[0]-$problem} == "$problem" ]] || continue
  for shape in ${shapes//,/}; do
    profile "$problem" -shape "$shape" -phase total -time "$time" -out "$scratch/profiles/$problem-$shape" >/dev/null
  done
  patterns+="|$(pattern_of "$problem")/./././impl=$(solve "$problem" -list | tail -n 1)\$"
done < <(lab list | awk '/^[a-z]/ { sub(/:.*/, ""); problem = $0 } $1 == "shapes" && problem != "scan" { $1 = problem; print }')
[[ -n $patterns ]] || fail 2 "${arguments[0]} is no problem to solve"
go -C "$root" tool pprof -proto "$scratch"/profiles/*/cpu.pprof >"$folder/default.pgo"

cd "$root"
# A loss, or too few rounds for a verdict, is an answer here and no failure.
lab diff ./bench -old HEAD -new HEAD -old-build -pgo=off -new-build "$(printf %q "-pgo=$folder/default.pgo")" \
  -bench "${patterns#|}" -rounds "$rounds" -benchtime "$benchtime" -out "$folder" ||
  [[ -s $folder/new.txt && $(cat "$folder"/{old,new}.txt) != *FAIL* ]] || fail 1 "the comparison failed"
echo "profile and results: $folder" >&2
