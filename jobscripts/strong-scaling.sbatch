#!/usr/bin/env bash
# Times one case on 1, 2, 4... ranks, and writes FOLDER/strong.csv and strong.png. It generates a case if given none.
#   [sbatch --ntasks=N] jobscripts/strong-scaling.sbatch FOLDER [CASE.yaml [OPTION...]]
#SBATCH --job-name=burnscape-strong
#SBATCH --ntasks=64
#SBATCH --cpus-per-task=1
#SBATCH --mem-per-cpu=2G
#SBATCH --time=2:00:00
set -euo pipefail
# shellcheck source=jobscripts/study.sh
source "${BURNSCAPE_HOME:-${SLURM_SUBMIT_DIR:-$(dirname "$0")/..}}/jobscripts/study.sh"

folder=${1:?name a folder for the results}
job=("${@:2}")
mkdir -p "$folder"
if ((${#job[@]} == 0)); then
  generate "$folder/landscape" "${SIDE:-3000}"
  job=("$folder/landscape/case.yaml")
fi
for count in $(rank_counts); do
  measure "$folder" "$count" "${job[@]}"
done | report "$folder/strong"
