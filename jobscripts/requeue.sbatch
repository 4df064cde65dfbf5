#!/usr/bin/env bash
# Runs a case of any length in a job that requeues itself:  sbatch jobscripts/requeue.sbatch CASE.yaml [OPTION...]
# SLURM signals the ranks ahead of the time limit; they checkpoint and exit 75. If a node dies or the job is
# preempted, SLURM requeues it, and the run resumes from its last checkpoint.
#SBATCH --job-name=burnscape
#SBATCH --ntasks=128
#SBATCH --cpus-per-task=1
#SBATCH --mem-per-cpu=2G
#SBATCH --time=4:00:00
#SBATCH --signal=USR1@180
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail
# shellcheck source=jobscripts/common.sh
source "${BURNSCAPE_HOME:-${SLURM_SUBMIT_DIR:-$(dirname "$0")/..}}/jobscripts/common.sh"

status=0
run_on "$ranks" "$@" || status=$?
if [[ $status == 75 && -n ${SLURM_JOB_ID:-} && ${SLURM_RESTART_COUNT:-0} -lt ${MOST_REQUEUES:-50} ]]; then
  scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
