#!/usr/bin/env bash
# The two scaling studies source this file.
#   SIDE     the side of the generated landscape in cells; in a weak study, the side of one rank's share
#   REPEATS  the number of runs at each size; the one with the quickest fire phase is reported
# shellcheck source=jobscripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# Prints the rank counts to measure: 1, 2, 4 and so on, and then all the ranks.
rank_counts() {
  local count
  for ((count = 1; count < ranks; count *= 2)); do echo "$count"; done
  echo "$ranks"
}

# generate FOLDER SIDE: writes a square landscape and its case.
generate() { "$programs/make-landscape" "$1" "$2" "$2"; }

# measure FOLDER RANKS CASE.yaml [OPTION...]: prints ranks,threads,fires,burned_cells,read,wind,fire,write,total
measure() {
  local repeat
  for ((repeat = 0; repeat < ${REPEATS:-1}; ++repeat)); do
    rm -rf "$1/scaling-run"
    run_on "${@:2}" -o "$1/scaling-run" --quiet </dev/null >&2 || return
    awk -F '[":, ]+' -v OFS=, '{ of[$2] = $3 } $2 == "wind" && $3 != "{" { wind = $3 } END {
      print of["ranks"], of["threads"], of["fires"], of["burned_cells"], of["read"], wind, of["fire"], of["write"], of["total"]
    }' "$1/scaling-run/summary.json"
  done | sort -t, -g -k7 | sed -n 1p
  rm -rf "$1/scaling-run"
}

# report STEM: turns the rows of `measure` into STEM.csv and STEM.png. Speed-up compares burned cells per second,
# so that it applies to both strong and weak scaling.
report() {
  awk -F, -v OFS=, '
    BEGIN { print "ranks,threads,fires,burned_cells,read_s,wind_s,fire_s,write_s,total_s",
                  "fire_speedup,fire_efficiency,total_speedup,total_efficiency" }
    NR == 1 { fire = $4 / $7; total = $4 / $9 }
    { print $0, $4 / $7 / fire, $4 / $7 / fire / $1, $4 / $9 / total, $4 / $9 / total / $1; fflush() }' | tee "$1.csv"
  "$programs/plot-scaling" "$1.csv" "$1.png"
}
