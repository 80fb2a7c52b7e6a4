#!/usr/bin/env bash
# Usage: scripts/causes.sh [-faults N] [-from N]
# Plants faults in temporary copies of standard-library packages, and reports for how many
# the lab names the true cause first. It exits 1 if that is under 90% of them.
# The first 20 take turns among lost inlining, escapes, bounds checks and added work. The others need the clock and the profiles.
# -faults runs only the first N, and -from starts at the N-th.
# Example: scripts/causes.sh -faults 4

# shellcheck source=scripts/lib.sh
source "$(dirname "$0")/lib.sh"
faults=99 from=1
parse_flags "faults from" 0 0 "$@"
require_count from "$from" 1
require_count faults "$faults" 1
build_commands
goroot=$(go -C "$root" env GOROOT)
planted=0 tried=0 found=0

# copy PACKAGE makes a repository of it, with some hooks that are never set, and goes there.
copy() {
  local file name=${1##*/}
  package=$1
  cd "$(mktemp -d "$scratch/$name-XXX")"
  for file in "$goroot/src/$package"/*.go; do
    [[ $file == */example* ]] || sed "s|\"$package\"\$|\"example.com/$name\"|" "$file" >"${file##*/}"
  done
  printf 'package %s\n\nvar (\n\tVerbose bool\n\tOffset int\n\tTrace func(int)\n\tObserve func(any)\n)\n' "$name" >hooks.go
  commit_module "$name"
}

# keep_as_old makes the edits so far a part of the old side.
keep_as_old() { git add . && git -c user.name=lab -c user.email=lab@example.com -c commit.gpgsign=false commit -qm "More of the old side"; }

# replace FILE OLD NEW changes the first OLD, and moves all the file's lines down. $edit becomes the place of NEW.
replace() {
  local text before
  text=$'// Every line has moved.\n\n'$(<"$1")
  [[ $text == *"$2"* ]] || fail 3 "$package/$1 of this Go has no \"$2\""
  before=${text%%"$2"*}
  printf '%s%s%s\n' "$before" "$3" "${text#*"$2"}" >"$1"
  edit=$1:$(($(wc -l <<<"$before")))
}

# insert FILE ANCHOR LINE adds a line after an anchor that ends one. $edit becomes its place.
insert() {
  replace "$1" "$2" "$2"$'\n\t'"$3"
  edit=$1:$((${edit#*:} + 1))
}

# by_counts PATTERN and by_clock PATTERN print the first cause for the benchmark that matches.
# shellcheck disable=SC2317 # expect calls it by name
by_counts() {
  profile . -bench "$1" -old HEAD -time 20ms -out "$PWD.out" >"$scratch/log" 2>&1 || fail 3 "$(cat "$scratch/log")"
  sed -n '/^What differs from/{n;s/^ *//p;}' "$scratch/log"
}

# shellcheck disable=SC2317 # expect calls it by name
by_clock() {
  { lab diff -bench "$1" -profile -time 2s -format json -out "$PWD.out" 2>"$scratch/log" || (($? == 1)) || fail 3 "$(cat "$scratch/log")"; } |
    jq -r 'first(.rows[] | select(.verdict == "worse") | .causes[0] | values | "\(.kind): \(.text)")'
}

# expect BENCHMARK PATTERN [METHOD] checks the first cause against a pattern of the shell. It exits after the last fault that was asked for.
expect() {
  local first outcome=missed
  ((++planted >= from)) || return 0
  first=$("${3:-by_counts}" "^Benchmark${1//\//$/^}\$")
  tried=$((tried + 1))
  # shellcheck disable=SC2053 # it is a pattern
  if [[ $first == $2 ]]; then
    outcome=found found=$((found + 1))
  fi
  echo "$outcome  $package $1: ${first:-no cause}"
  ((planted < faults)) || finish
}

finish() {
  echo "the true cause came first for $found of $tried faults, in $SECONDS s"
  exit $((10 * found < 9 * tried))
}

# shellcheck source=scripts/testdata/causes/faults.sh
source "$root/scripts/testdata/causes/faults.sh"
finish
