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

# mpirun kills its ranks a second after SIGTERM or SIGINT, which is too soon for a checkpoint, and passes SIGUSR1
# on. So this runs it in a session of its own, out of reach of Ctrl-C, and turns the first two into the third.
with_gentle_stop() {
  setsid "$@" &
  local launched=$! status
  trap 'kill -USR1 $launched' TERM INT USR1
  # A trapped signal ends a wait early.
  while kill -0 "$launched" 2>/dev/null; do wait "$launched" || true; done
  wait "$launched" && status=0 || status=$?
  trap - TERM INT USR1
  return "$status"
}

# run_on RANKS CASE.yaml [OPTION...]
run_on() {
  local launcher=(with_gentle_stop mpirun -n "$1" --bind-to none)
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
