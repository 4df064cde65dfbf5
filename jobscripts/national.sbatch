#!/usr/bin/env bash
# Runs a nation's seasons as one case:  sbatch jobscripts/national.sbatch CASE.yaml [OPTION...]
# The job requeues itself as requeue.sbatch does. The wind is most of a first run's work, so it is kept beside the
# case, for runs with more seasons, another seed or other records. docs/seasons.md has the sizes behind these lines.
#SBATCH --job-name=burnscape-nation
#SBATCH --ntasks=64
#SBATCH --cpus-per-task=1
#SBATCH --mem-per-cpu=4G
#SBATCH --time=2:00:00
#SBATCH --signal=USR1@180
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

case_file=${1:?usage: national.sbatch CASE.yaml [OPTION...]}
exec bash "${BURNSCAPE_HOME:-${SLURM_SUBMIT_DIR:-$(dirname "$0")/..}}/jobscripts/requeue.sbatch" "$@" \
  --wind-cache "${WIND_CACHE:-${case_file%.*}-wind}"
