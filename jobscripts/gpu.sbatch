#!/usr/bin/env bash
# Runs a case with one GPU per rank:  sbatch --ntasks=8 jobscripts/gpu.sbatch CASE.yaml [OPTION...]
#SBATCH --job-name=burnscape
#SBATCH --ntasks=4
#SBATCH --gpus-per-task=1
#SBATCH --cpus-per-task=4
#SBATCH --mem-per-cpu=2G
#SBATCH --time=2:00:00
#SBATCH --signal=USR1@60
set -euo pipefail
# shellcheck source=jobscripts/common.sh
source "${BURNSCAPE_HOME:-${SLURM_SUBMIT_DIR:-$(dirname "$0")/..}}/jobscripts/common.sh"

run_on "$ranks" "$@" --backend cuda
