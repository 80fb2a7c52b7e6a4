#!/usr/bin/env bash
# Usage: scripts/regress.sh [-impl NAME] [-rounds R] [-seconds S] [-benchtime D] [-threshold PERCENT] REV [PROBLEM]
# Races the working tree against a git revision, and exits 1 if it is significantly slower.
# Each problem gets at least R rounds and S seconds: many short samples see through noise best.
# Example: scripts/regress.sh -impl frontier HEAD jelly

# shellcheck source=scripts/lib.sh
source "$(dirname "$0")/lib.sh"
impl='' rounds=10 seconds=60 benchtime=20ms threshold=5%
parse_flags "impl rounds seconds benchtime threshold" 1 2 "$@"
require_count rounds "$rounds" 10
require_count seconds "$seconds" 0
[[ -z $impl || $impl =~ ^[A-Za-z0-9_]+$ && ${#arguments[@]} == 2 ]] || fail 2 "-impl takes one name, and needs a PROBLEM"
commit=$(git -C "$root" rev-parse --quiet --verify --end-of-options "${arguments[0]}^{commit}") || fail 2 "unknown revision \"${arguments[0]}\""

mkdir "$scratch/source"
git -C "$root" archive "$commit" | tar -x -C "$scratch/source"
# Without -trimpath the two builds would differ in layout even for the same code.
build_benchmarks old "$scratch/source" -trimpath || fail 3 "cannot build the benchmarks of ${arguments[0]}"
echo "${commit:0:12}" >"$scratch/old.commit"
build_benchmarks new "$root" -trimpath || fail 3 "cannot build the working tree's benchmarks"
go -C "$root" build -o "$scratch/lab" ./cmd/lab
patterns=$(benchmarks_of new "${arguments[1]-}")
# A problem that has vanished should be listed, so the old build names some too.
[[ -n ${arguments[1]-} ]] || patterns=$(sort -u <(echo "$patterns") <(benchmarks_of old))
# Scan's names have one part fewer.
[[ -z $impl ]] || patterns="$patterns/phase/././impl=$impl\$|$patterns/shape/./impl=$impl\$"
[[ -z $impl || $(sample new "$patterns") == *ns/op* ]] || fail 2 "${arguments[1]} has no implementation \"$impl\"; see lab list"

folder=$(mktemp -d "${TMPDIR:-/tmp}/algolab-regress-XXXXXX")
alternate "$folder" "$rounds" "$seconds" "$patterns" old new
echo "results: $folder" >&2
benchstat -ignore commit "old=$folder/old.txt" "new=$folder/new.txt"
echo
"$scratch/lab" compare -threshold "$threshold" "$folder/old.txt" "$folder/new.txt"
