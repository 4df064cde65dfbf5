#!/usr/bin/env bash
# Times a generated landscape that grows with the number of ranks, and writes FOLDER/weak.csv and weak.png.
#   [sbatch --ntasks=N] jobscripts/weak-scaling.sbatch FOLDER [OPTION...]
#SBATCH --job-name=burnscape-weak
#SBATCH --ntasks=64
#SBATCH --cpus-per-task=1
#SBATCH --mem-per-cpu=2G
#SBATCH --time=2:00:00
set -euo pipefail
# shellcheck source=jobscripts/study.sh
source "${BURNSCAPE_HOME:-${SLURM_SUBMIT_DIR:-$(dirname "$0")/..}}/jobscripts/study.sh"

folder=${1:?name a folder for the results}
mkdir -p "$folder"
for count in $(rank_counts); do
  generate "$folder/landscape" "$(awk -v side="${SIDE:-2000}" -v count="$count" 'BEGIN { print int(side * sqrt(count)) }')"
  measure "$folder" "$count" "$folder/landscape/case.yaml" "${@:2}"
done | report "$folder/weak"
