#!/usr/bin/env bash
# The SLURM tests source this file for their working folder and helper functions.

mkdir "$LOCAL_SLURM/work"
cd "$LOCAL_SLURM/work" || exit

fail() {
  echo "FAILED: $*" >&2
  tail -n 20 ./*.out ./*/*.out >&2 || true
  exit 1
}

# await WHAT COMMAND...: repeats the command until it succeeds, and fails the test after four minutes.
await() {
  local start=$SECONDS
  until "${@:2}"; do
    ((SECONDS - start < 240)) || fail "waited in vain for $1"
    sleep 0.1
  done
}

holds_work() { grep -qs rank- "$1/.checkpoint/state.json"; }

# same_answer FOLDER REFERENCE: fails the test unless both runs have the same fires and burn counts.
same_answer() {
  cmp "$1/fires.csv" "$2/fires.csv" || fail "$1 has other fires"
  h5diff "$1/result.h5" "$2/result.h5" /burn_count || fail "$1 has other counts"
}
