#!/usr/bin/env bash
# Usage: scripts/pgo.sh [-rounds R] [-benchtime D] [-time D]
# Profiles each default implementation on every shape for -time, and compares
# builds with and without that profile. If it wins, save it as cmd/solve/default.pgo.
# Example: scripts/pgo.sh -rounds 6

# shellcheck source=scripts/lib.sh
source "$(dirname "$0")/lib.sh"
rounds=10 time=1s benchtime=100ms
parse_flags "rounds benchtime time" 0 0 "$@"
require_count rounds "$rounds" 1

go -C "$root" build -pgo=off -o "$scratch/" ./cmd/...
folder=$(new_folder pgo)
patterns=
while read -r problem shapes; do
  for shape in ${shapes//,/}; do
    "$scratch/profile" "$problem" -shape "$shape" -phase total -time "$time" -out "$scratch/profiles/$problem-$shape" >/dev/null
  done
  patterns+="(?i)^Benchmark$problem\$/./././impl=$("$scratch/solve" "$problem" -list | tail -n 1)\$"$'\n'
done < <("$scratch/lab" list | awk '/^[a-z]/ { sub(/:.*/, ""); problem = $0 } $1 == "shapes" && problem != "scan" { $1 = problem; print }')
go -C "$root" tool pprof -proto "$scratch"/profiles/*/cpu.pprof >"$folder/default.pgo"

build_benchmarks without "$root" -pgo=off
build_benchmarks with "$root" -pgo="$folder/default.pgo"
alternate "$folder" "$rounds" 0 "${patterns%$'\n'}" without with
benchstat -ignore pgo -filter .unit:sec/op "without=$folder/without.txt" "with=$folder/with.txt"
echo "profile and results: $folder" >&2
