#!/usr/bin/env bash
# Usage: scripts/calibrate.sh [-suite four|thirty|random] [-trials T] [-planted T] [-peer T] [-zoo T] [-percent LIST] [-busy N]
#                             [-method clock|portable|count] [-time D] [-threshold PERCENT] [-rounds R] [-benchtime D]
# Measures lab diff on this machine: on four unlike benchmarks, on thirty, or on one whose input is random in each process.
# It runs -trials times on unchanged behaviour, and -planted times (a quarter of that) with each percentage of work added.
# -peer runs (a tenth) show what go test -count 10 and benchstat make of the last of those changes.
# -zoo runs (twice the peer's) set the lab's times beside go test's on benchmarks of many shapes.
# -busy keeps N busy programs on each core meanwhile. -method count judges by stmts/op.
# -rounds and -benchtime go to lab diff, and -benchtime also to go test.
# Example: scripts/calibrate.sh -trials 4 -busy 3 -percent 10,3 -time 10s

# shellcheck source=scripts/lib.sh
source "$(dirname "$0")/lib.sh"
suite=four trials=20 planted='' peer='' zoo='' percent=3 busy=0 method=clock time=15s threshold=1% rounds='' benchtime=''
parse_flags "suite trials planted peer zoo percent busy method time threshold rounds benchtime" 0 0 "$@"
require_count trials "$trials" 0
require_count planted "${planted:=$(((trials + 3) / 4))}" 0
require_count peer "${peer:=$(((trials + 9) / 10))}" 0
require_count zoo "${zoo:=$((2 * peer))}" 0
require_count busy "$busy" 0
require_count rounds "${rounds:-6}" 1
IFS=, read -ra percents <<<"$percent"
for added in "${percents[@]}"; do require_count percent "$added" 1; done
case $suite in
  four) bench='Compute|Branches|Allocation|Long' ;;
  thirty | random) bench="(?i)$suite" ;;
  *) fail 2 "-suite is four, thirty or random" ;;
esac
unit=ns/op
flags=(-bench "$bench" -format json -threshold "$threshold" -time "$time" ${rounds:+-rounds "$rounds"} ${benchtime:+-benchtime "$benchtime"})
case $method in
  clock) ;;
  portable) flags+=(-portable) ;;
  count) unit=stmts/op flags+=(-units stmts/op) ;;
  *) fail 2 "-method is clock, portable or count" ;;
esac
build_commands

# Each ends by itself once this script has gone, however that happens.
for ((k = 0; k < busy * $(getconf _NPROCESSORS_ONLN); k++)); do
  (while kill -0 $$ 2>/dev/null; do for ((i = 0; i < 100000; i++)); do :; done; done) >/dev/null 2>&1 &
done

# repository NAME FILE makes one that has a test file, and enters it.
repository() {
  mkdir "$scratch/$1"
  cd "$scratch/$1"
  cp "$2" .
  commit_module "$1"
}

source=$root/scripts/testdata/calibration/calibration_test.go
repository calibration "$source"

# change PERCENT TRIAL adds that much work, and code that nothing times, of another size in each trial.
change() {
  sed "s/^const repeats = 100\$/const repeats = $((100 + $1))/" "$source" >calibration_test.go
  echo 'package calibration' >added_test.go
  for ((k = 0; k <= 3 * $2; k++)); do
    echo "var table$k [$((5 * k + 1))]uint64; func init() { for i := range table$k { table${k}[i] = sink + $k } }"
  done >>added_test.go
}

# run_lab NAME FLAG... prints the JSON of one lab diff.
run_lab() {
  lab diff "${@:2}" -out "$scratch/out-$1" 2>"$scratch/log" || (($? == 1)) || fail 3 "$(cat "$scratch/log")"
}

# compare PERCENT COUNT runs lab diff that often, and prints what it found.
compare() {
  local trial began=$SECONDS
  (($2 > 0)) || return 0
  for ((trial = 1; trial <= $2; trial++)); do
    echo "$1% more work: run $trial of $2" >&2
    change "$1" "$trial"
    run_lab "$1-$trial" "${flags[@]}" >>"$scratch/$1.json"
  done
  jq -rs --arg unit "$unit" --argjson percent "$1" --argjson seconds "$(((SECONDS - began) / $2))" -f "$root/scripts/calibrate.jq" <"$scratch/$1.json"
}

# compare_by_benchstat PERCENT
compare_by_benchstat() {
  local trial began=$SECONDS
  for ((trial = 1; trial <= peer; trial++)); do
    echo "go test -count 10: run $trial of $peer" >&2
    for added in 0 "$1"; do
      change "$added" $((added ? trial : 0))
      go test -run '^$' -bench "$bench" -count 10 ${benchtime:+-benchtime "$benchtime"} >"$scratch/$added.txt"
    done
    benchstat -format csv "$scratch/0.txt" "$scratch/$1.txt" 2>/dev/null | grep 'p=' | cut -d, -f1,6 >>"$scratch/benchstat"
  done
  echo "go test -count 10 and benchstat, $1% more work: $peer runs of $(((SECONDS - began) / peer)) s"
  echo "  rows called slower: $(grep -c ',+' "$scratch/benchstat") of $(grep -c . "$scratch/benchstat"), and faster: $(grep -c ',-' "$scratch/benchstat")"
  echo "  $(xargs <"$scratch/benchstat")"
}

# compare_times takes turns between go test and the lab, so that both meet the machine at several speeds.
compare_times() {
  local turn
  repository zoo "$root/internal/perf/timing/measure/testdata/zoo/zoo_test.go"
  for ((turn = 1; turn <= zoo; turn++)); do
    echo "times beside go test's: turn $turn of $zoo" >&2
    go test -run '^$' -bench . ${benchtime:+-benchtime "$benchtime"} >>"$scratch/go-test.txt"
    run_lab "zoo-$turn" -old HEAD -rounds "${rounds:-8}" ${benchtime:+-benchtime "$benchtime"} >/dev/null
    grep -v '^pairing:\|^layouts:' "$scratch/out-zoo-$turn/new.txt" >>"$scratch/lab.txt"
  done
  echo "the lab's times over those of go test:"
  { lab compare -format json "$scratch/go-test.txt" "$scratch/lab.txt" 2>/dev/null || true; } |
    jq -r '[.rows[] | select(.unit == "ns/op") | "\(.name) \(.new / .old * 100 | round / 100)"] | "  " + join(", ")'
}

echo "by $method, with $busy busy programs on each core"
for added in "${percents[@]}"; do compare "$added" "$planted"; done
compare 0 "$trials"
((peer == 0)) || compare_by_benchstat "$added"
((zoo == 0)) || compare_times
echo "run time: $SECONDS s"
