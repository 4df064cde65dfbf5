#!/usr/bin/env bash
# Sourced by every job script. It starts ranks with srun inside a SLURM job, and with mpirun outside one.
#   BURNSCAPE_HOME  the checkout, or an installed share/burnscape; needed when sbatch is not called from there
#   BURNSCAPE       the program, if it is not build/bin/burnscape
#   RANKS, THREADS  outside SLURM; by default a rank for each core
set -euo pipefail

programs=$(dirname "${BASH_SOURCE[0]}")/../build/bin
[[ -d $programs ]] || programs=$(dirname "${BASH_SOURCE[0]}")/../../../bin  # Where they are installed.
burnscape=${BURNSCAPE:-$programs/burnscape}
# shellcheck disable=SC2034  # The scripts that source this use it.
ranks=${SLURM_NTASKS:-${RANKS:-$(nproc)}}
threads=${SLURM_CPUS_PER_TASK:-${THREADS:-1}}

# run_on RANKS CASE.yaml [OPTION...]
run_on() {
  local launcher=(mpirun -n "$1" --bind-to none)
  if [[ -n ${SLURM_JOB_ID:-} ]]; then
    launcher=(srun --mpi="${SLURM_MPI_TYPE:-pmix}" --ntasks="$1" --cpus-per-task="$threads")
  fi
  local word options=()
  for word in "${@:2}"; do
    # A job that SLURM has requeued must resume, not start afresh.
    [[ $word == --overwrite && ${SLURM_RESTART_COUNT:-0} -gt 0 ]] || options+=("$word")
  done
  "${launcher[@]}" "$burnscape" run "${options[@]}" --threads "$threads"
}
