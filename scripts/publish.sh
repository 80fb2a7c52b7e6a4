#!/usr/bin/env bash
# Usage: scripts/publish.sh [-time D] [-rounds R] [-benchtime D] [-filter QUERY] [-out DIR]
# Regenerates results/, or fills DIR, from a full run and a race against bench/cpp.
# It needs a C++ compiler (CXX, or g++), and a machine that is doing nothing else.
# The other flags go to lab bench. With the default timing, close rankings get more samples.
# Example: scripts/publish.sh

# shellcheck source=scripts/lib.sh
source "$(dirname "$0")/lib.sh"
time=1s rounds='' benchtime='' filter='*' out=''
parse_flags "time rounds benchtime filter out" 0 0 "$@"
require_count rounds "${rounds:-2}" 2
[[ -z $out || ! -e $out ]] || fail 2 "$out already exists"
build_commands

compiler=${CXX:-g++} flags=(-O3 -march=native -std=c++17)
for source in "$root"/bench/cpp/*.cpp; do
  "$compiler" "${flags[@]}" "$source" -o "$scratch/bin/cpp-$(basename "$source" .cpp)"
done
new=$scratch/results
timing=(-time "$time" ${rounds:+-rounds "$rounds"} ${benchtime:+-benchtime "$benchtime"})

# from FILE FUNCTION [FLAGS...] prints what a function of publish.jq makes of a results file.
from() { lab report -format json "${@:3}" "$new/$1" 2>/dev/null | jq -r -L "$root/scripts" "include \"publish\"; $2"; }

# confirm TIME measures afresh, for that long, the workloads whose ranking is unconfirmed.
# Most are rivals that run the same code at that size, and a tie needs many samples.
confirm() {
  local query folder=$scratch/confirm-$1
  query=$(from bench.txt unconfirmed_filter)
  [[ $query ]] || return 0
  (cd "$root" && lab bench -suite full -time "$1" -filter "($query) ($filter)" -out "$folder" >&2)
  # A workload's new lines take the place of its old ones, since the order decides the baseline.
  awk '{ workload = $1; sub(/\/impl=.*/, "", workload) }
    NR == FNR { if (/^Benchmark/) fresh[workload] = fresh[workload] $0 "\n"; next }
    !(workload in fresh) { print; next }
    { printf "%s", fresh[workload]; fresh[workload] = "" }' "$folder/bench.txt" "$new/bench.txt" >"$scratch/confirmed"
  mv "$scratch/confirmed" "$new/bench.txt"
}

# race FILE PROBLEM WORKLOADS [FLAGS...] adds solve's default against the C++ to FILE.
race() {
  local folder
  folder=$(mktemp -d "$scratch/race-XXXXXX")
  # Exit code 2 means that -filter left nothing of these workloads.
  (cd "$root" && lab bench "$2" "${timing[@]}" -min-rounds 6 -suite full -exec "cpp=cpp-$2" -out "$folder" "${@:4}" \
    -filter "/impl:(cpp OR cpp_cover OR go_cover OR $(solve "$2" -list | tail -n 1)) ($3) ($filter)" >&2) || (($? == 2))
  [[ ! -f $folder/bench.txt ]] || cat "$folder/bench.txt" >>"$new/$1"
}

races() {
  race "$1" jelly '/n:100 OR /shape:random /n:300 OR /shape:checker /n:1000' "${@:2}"
  # Fresh huge pages make some runs of these several times slower, and a round is cheap.
  race "$1" labels '/shape:random /n:(1000 OR 5000)' -min-rounds 30
  race "$1" network '/shape:random /n:(50 OR 5000)' -min-rounds 30
  race "$1" network '*' -input "$scratch/many.in"
}

(cd "$root" && lab bench -suite full "${timing[@]}" -filter "$filter" -profile -out "$new" >&2)
if [[ ${timing[*]} == "-time 1s" ]]; then
  for longer in 4s 12s 30s; do confirm "$longer"; done
  lab report -o "$new/report.html" "$new/bench.txt"
  remeasured="; workloads that this left unconfirmed were measured afresh, for up to 30 s"
fi
lab gen network -n 50 -cases 2000 >"$scratch/many.in"
races race.txt -exec cpp_cover=cpp-jelly_cover -exec "go_cover=solve jelly -impl cover"
GOMAXPROCS=1 races race-one-core.txt
"$root/scripts/compare.sh" "$new/bench.txt" >"$new/benchstat.txt"
lab report -format markdown -charts "$new/charts" -o "$new/figures.md" "$new/bench.txt"

machine=$(from bench.txt machine)
all_cores=$(from race.txt race_table -base cpp)
one_core=$(from race-one-core.txt race_table -base cpp)
against_cover=$(from race.txt cover_table -base cpp_cover)
findings=$(from bench.txt findings)

cat >"$new/README.md" <<END
# Results

Measured on $(getconf _NPROCESSORS_ONLN) cores of $machine.
\`scripts/publish.sh ${timing[*]}\` wrote this folder, in $((SECONDS / 60 + 1)) minutes.
[Measuring](../docs/measuring.md) says how far to trust the figures.

| file | holds |
|---|---|
| [report.html](report.html) | the full report, with flame graphs; download it to view it |
| [figures.md](figures.md) | every time, interval, allocation and growth exponent |
| [benchstat.txt](benchstat.txt) | benchstat's tables, from \`scripts/compare.sh results/bench.txt\` |
| [bench.txt](bench.txt), [profiles](profiles) | the raw output of \`lab bench -suite full ${timing[*]} -profile\`${remeasured-} |
| [race.txt](race.txt), [race-one-core.txt](race-one-core.txt) | the raw output of \`lab bench -exec\` against the C++ |
| [charts](charts) | time against size, for every shape |

## Against C++, whole process against whole process

The programs in [bench/cpp](../bench/cpp) were built by $("$compiler" --version | head -n 1) with \`${flags[*]}\`.
They use one thread and validate nothing. \`solve\` checks all of its input.

A factor below 1 is a loss for \`solve\`. Brackets hold its 95% interval.

Jelly's rival in the first two tables runs the plain O(N⁴) search of \`augment\`, so that lead is mostly the algorithm's.

### With all cores

$all_cores

### With GOMAXPROCS=1

$one_core

### Jelly against \`cover\` in C++

This rival runs the same method as \`solve jelly -impl cover\`. So the third column shows what the language costs,
and the fourth what the default's algorithm and second core gain.

$against_cover

## Between the implementations

A default runs the same code as a rival at some sizes, as each problem's page says. A narrow win between those two is luck.

$findings

## Time against size

$(for chart in "$new"/charts/*-solve-random.svg; do echo "![$(basename "$chart" .svg)](charts/$(basename "$chart"))"; done)
END

if [[ -z $out ]]; then
  out=$root/results
  mkdir -p "$out"
  find "$out" -mindepth 1 -maxdepth 1 ! -name local -exec rm -r {} +
fi
cp -R "$new"/. "$out"
echo "published $(du -sk "$new" | cut -f1) KiB in $out" >&2
