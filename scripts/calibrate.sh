#!/usr/bin/env bash
# Usage: scripts/calibrate.sh [-trials T] [-percent P] [-time D] [-threshold PERCENT] [-rounds R] [-benchtime D]
# Measures lab diff on this machine, on four unlike benchmarks. It runs T times on
# unchanged behaviour, and T/4 times with P percent of work added. T/10 more runs
# show what go test -count 10 and benchstat make of that change.
# -rounds and -benchtime go to lab diff, and -benchtime also to go test.
# Example: scripts/calibrate.sh -trials 4

# shellcheck source=scripts/lib.sh
source "$(dirname "$0")/lib.sh"
trials=20 percent=3 time=15s threshold=1% rounds='' benchtime=''
parse_flags "trials percent time threshold rounds benchtime" 0 0 "$@"
require_count trials "$trials" 1
require_count percent "$percent" 1
require_count rounds "${rounds:-6}" 6
build_commands

source=$root/scripts/testdata/calibration/calibration_test.go
mkdir "$scratch/repository"
cd "$scratch/repository"
cp "$source" .
go mod init example.com/calibration 2>/dev/null
git init -q
git add .
git -c user.name=calibration -c user.email=calibration@example.com -c commit.gpgsign=false commit -qm "The old side"

# change PERCENT TRIAL adds that much work, and code that nothing times, of another size in each trial.
change() {
  sed "s/^const repeats = 100\$/const repeats = $((100 + $1))/" "$source" >calibration_test.go
  echo 'package calibration' >added_test.go
  for ((k = 0; k <= 3 * $2; k++)); do
    echo "var table$k [$((5 * k + 1))]uint64; func init() { for i := range table$k { table${k}[i] = sink + $k } }"
  done >>added_test.go
}

# compare PERCENT COUNT runs lab diff that often, and prints what it found.
compare() {
  local trial began=$SECONDS
  for ((trial = 1; trial <= $2; trial++)); do
    echo "$1% more work: run $trial of $2" >&2
    change "$1" "$trial"
    lab diff -format json -threshold "$threshold" -time "$time" ${rounds:+-rounds "$rounds"} ${benchtime:+-benchtime "$benchtime"} \
      -out "$scratch/$1-$trial" >>"$scratch/$1.json" 2>"$scratch/log" || (($? == 1)) || fail 3 "$(cat "$scratch/log")"
  done
  jq -rs --argjson percent "$1" --argjson seconds "$(((SECONDS - began) / $2))" -f "$root/scripts/calibrate.jq" <"$scratch/$1.json"
}

compare "$percent" $(((trials + 3) / 4))
compare 0 "$trials"

began=$SECONDS runs=$(((trials + 9) / 10))
for ((trial = 1; trial <= runs; trial++)); do
  echo "go test -count 10: run $trial of $runs" >&2
  for added in 0 "$percent"; do
    change "$added" $((added ? trial : 0))
    go test -run '^$' -bench . -count 10 ${benchtime:+-benchtime "$benchtime"} >"$scratch/$added.txt"
  done
  benchstat -format csv "$scratch/0.txt" "$scratch/$percent.txt" 2>/dev/null | grep 'p=' | cut -d, -f1,6 >>"$scratch/benchstat"
done
echo "go test -count 10 and benchstat, $percent% more work: $runs runs of $(((SECONDS - began) / runs)) s"
echo "  rows called slower: $(grep -c ',+' "$scratch/benchstat") of $(grep -c . "$scratch/benchstat"), and faster: $(grep -c ',-' "$scratch/benchstat")"
echo "  $(xargs <"$scratch/benchstat")"
echo "run time: $SECONDS s"
