#!/usr/bin/env bash
# Usage: scripts/publish.sh [-rounds R] [-benchtime D]
# Regenerates results/ from a full run and a race against bench/rivals. It needs
# a C++ compiler (CXX, or g++), and a machine that is doing nothing else.
# Example: scripts/publish.sh

# shellcheck source=scripts/lib.sh
source "$(dirname "$0")/lib.sh"
rounds=6 benchtime=10ms
parse_flags "rounds benchtime" 0 0 "$@"
require_count rounds "$rounds" 2

compiler=${CXX:-g++} flags=(-O3 -march=native -std=c++17)
for source in "$root"/bench/rivals/*.cpp; do
  "$compiler" "${flags[@]}" "$source" -o "$scratch/cpp-$(basename "$source" .cpp)"
done
go -C "$root" build -trimpath -o "$scratch/" ./cmd/... # or the profiles would name this checkout
cd "$root"
PATH=$scratch:$PATH
new=$scratch/results
timing=(-rounds "$rounds" -benchtime "$benchtime")

# race FILE PROBLEM FILTER [FLAGS...] adds solve's default against the C++ to FILE.
race() {
  local out
  out=$(mktemp -d "$scratch/race-XXXXXX")
  lab bench "$2" "${timing[@]}" -suite full -exec "cpp=cpp-$2" -out "$out" "${@:4}" \
    -filter "/impl:(cpp OR $(solve "$2" -list | tail -n 1)) AND ($3)" >&2
  cat "$out/bench.txt" >>"$new/$1"
}

races() {
  race "$1" jelly '/n:100 OR /shape:random /n:300 OR /shape:checker /n:1000'
  race "$1" labels '/shape:random /n:(1000 OR 5000)'
  race "$1" network '/shape:random /n:(50 OR 5000)'
  race "$1" network '*' -input "$scratch/many.in"
}

lab bench -suite full "${timing[@]}" -profile -out "$new" >&2
lab gen network -n 50 -cases 2000 >"$scratch/many.in"
races race.txt
GOMAXPROCS=1 races race-one-core.txt
scripts/compare.sh "$new/bench.txt" >"$new/benchstat.txt"
lab report -format markdown -charts "$new/charts" -o "$new/figures.md" "$new/bench.txt"

# section FILE FLAGS... prints a Markdown report one heading level down, without its title.
section() { lab report -format markdown "${@:2}" "$new/$1" | sed '1,2d; /^### Machine and method/,$d'; }
without_details() { sed '/^<details>/,/^<\/details>/d' | cat -s; }
header() { sed -n "/^$1: /{s/^$1: //p;q;}" "$new/bench.txt"; }

# race_table FILE keeps the workload, speed-up, time and peak memory of each side.
race_table() {
  echo '| input | C++ | solve | solve is faster by [95% interval] | C++ peak memory | solve peak memory |'
  echo '|---|---|---|---|---|---|'
  section "$1" -base cpp | awk -F' *[|] *' '
    /^### / { problem = tolower(substr($0, 5)) }
    /^<details><summary>All/, /^<\/details>/ {
      if ($2 !~ /^phase=/) next
      row = $2; sub(/phase=process\/shape=/, "", row); sub(/\/n=/, ", N=", row); sub(/^file/, "2000 cases", row)
      side = $3 == "cpp"; time[side] = $4; sub(/ \[.*/, "", time[side]); peak[side] = $(NF - 1)
      if (!side) speedup = $6
      if (seen[problem, row]++) printf "| %s %s | %s | %s | %s | %s | %s |\n", problem, row, time[1], time[0], speedup, peak[1], peak[0]
    }'
}

cat >"$new/README.md" <<END
# Results

Measured on $(header cpu) with $(getconf _NPROCESSORS_ONLN) cores, $(header goos)/$(header goarch), $(header go), at commit $(header commit).
\`scripts/publish.sh ${timing[*]}\` wrote this folder, in $((SECONDS / 60 + 1)) minutes.
[How far to trust the figures](../docs/measuring.md).

| file | holds |
|---|---|
| [report.html](report.html) | the full report, with flame graphs; download it to view it |
| [figures.md](figures.md) | every time, interval, allocation and growth exponent |
| [benchstat.txt](benchstat.txt) | benchstat's tables, from \`scripts/compare.sh results/bench.txt\` |
| [bench.txt](bench.txt), [profiles](profiles) | the raw output of \`lab bench -suite full ${timing[*]} -profile\` |
| [race.txt](race.txt), [race-one-core.txt](race-one-core.txt) | the raw output of \`lab bench -exec\` against the C++ |
| [charts](charts) | time against size, for every shape |

## Against C++, whole process against whole process

The programs in [bench/rivals](../bench/rivals) were built by $("$compiler" --version | head -n 1) with \`${flags[*]}\`.
They use one thread and validate nothing; \`solve\` checks all of its input. A factor below 1 is a loss for \`solve\`.

With all cores:

$(race_table race.txt)

With GOMAXPROCS=1:

$(race_table race-one-core.txt)

## Between the implementations

Each list names every implementation that wins somewhere, so it also says where a default loses.
Each grid takes a shape at the largest size that all implementations run.

$(section bench.txt | without_details)

## Time against size

$(for chart in "$new"/charts/*-solve-random.svg; do echo "![$(basename "$chart" .svg)](charts/$(basename "$chart"))"; done)
END

mkdir -p results
find results -mindepth 1 -maxdepth 1 ! -name local -exec rm -r {} +
cp -R "$new"/. results
echo "published $(du -sk "$new" | cut -f1) KiB in results/" >&2
