# shellcheck shell=bash
# What the scripts share. Sourcing it gives $root, and $scratch, which is removed on exit.

set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

arguments=()

# fail CODE MESSAGE
fail() {
  echo "$(basename "$0"): $2" >&2
  exit "$1"
}

# parse_flags "NAME..." LEAST MOST ARGS... sets a variable for each -NAME VALUE,
# and collects from LEAST to MOST other arguments. -h prints the script's opening comment.
parse_flags() {
  local known=" $1 " least=$2 most=$3 name
  shift 3
  while (($#)); do
    name=${1#-} name=${name#-}
    case $1 in
      -h | -help | --help) sed -n '2,/^$/s/^# \{0,1\}//p' "$0" && exit 0 ;;
      -?*=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" ;;
      -?*)
        [[ $known == *" $name "* && $# -gt 1 ]] || fail 2 "unknown flag or missing value: $1; see -h"
        printf -v "$name" %s "$2"
        shift 2
        ;;
      *) arguments+=("$1") && shift ;;
    esac
  done
  ((${#arguments[@]} >= least && ${#arguments[@]} <= most)) || fail 2 "wrong number of arguments; see -h"
}

# require_count FLAG VALUE LEAST
require_count() {
  [[ $2 =~ ^(0|[1-9][0-9]*)$ && $2 -ge $3 ]] || fail 2 "-$1 must be a whole number, at least $3"
}

benchstat() { go -C "$root" tool benchstat "$@"; }
jq() { go -C "$root" tool gojq "$@"; }

# new_folder LABEL prints the path of a new folder under results/local.
new_folder() {
  mkdir -p "$root/results/local"
  mktemp -d "$root/results/local/$1-$(date +%Y%m%d-%H%M%S)-XXX"
}

# build_commands puts lab, solve and profile first on PATH.
build_commands() {
  go -C "$root" build -o "$scratch/bin/" ./cmd/... || fail 3 "cannot build the commands"
  PATH=$scratch/bin:$PATH
}

# pattern_of [PROBLEM] prints the -bench pattern for a problem, or for all. It needs lab.
pattern_of() {
  local known
  known=$(lab list | sed -n 's/^\([a-z]*\): .*/\1/p')
  [[ -z ${1-} ]] || grep -qxF -- "$1" <<<"$known" || fail 2 "unknown problem \"$1\"; known: ${known//$'\n'/, }"
  echo "(?i)^Benchmark${1:-.*}\$"
}

# commit_module NAME makes this folder a Go module with one commit.
commit_module() {
  go mod init "example.com/$1" 2>/dev/null
  git init -q
  git add .
  git -c user.name=lab -c user.email=lab@example.com -c commit.gpgsign=false commit -qm "The old side"
}
