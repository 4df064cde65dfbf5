#!/usr/bin/env bash
# Every job script sources this file. It starts ranks with srun inside a SLURM job, and with mpirun outside one.
#   BURNSCAPE_HOME  the checkout, or an installed share/burnscape; needed when sbatch is not called from there
#   BURNSCAPE       the program, if it is not build/bin/burnscape
#   RANKS, THREADS  the ranks and their threads outside SLURM; by default one rank for each core
set -euo pipefail

programs=$(dirname "${BASH_SOURCE[0]}")/../build/bin
[[ -d $programs ]] || programs=$(dirname "${BASH_SOURCE[0]}")/../../../bin  # An installed copy has the programs here.
burnscape=${BURNSCAPE:-$programs/burnscape}
# shellcheck disable=SC2034  # The scripts that source this file use the variable.
ranks=${SLURM_NTASKS:-${RANKS:-$(nproc)}}
threads=${SLURM_CPUS_PER_TASK:-${THREADS:-1}}
# SLURM's default fence does not wait on fewer nodes than its TreeWidth, and a late rank then crashes in MPI_Init.
export SLURM_PMIX_FENCE=${SLURM_PMIX_FENCE:-ring}

# Runs a command in its own session, out of reach of Ctrl-C, and sends it SIGUSR1 in place of SIGTERM or SIGINT.
# mpirun passes SIGUSR1 on to its ranks, but kills them a second after the other two, too soon for a checkpoint.
with_gentle_stop() {
  setsid "$@" &
  local launched=$! status
  trap 'kill -USR1 $launched' TERM INT USR1
  # A trapped signal ends `wait` early, so keep waiting until the command is gone.
  while kill -0 "$launched" 2>/dev/null; do wait "$launched" || true; done
  wait "$launched" && status=0 || status=$?
  trap - TERM INT USR1
  return "$status"
}

# run_on RANKS CASE.yaml [OPTION...]: runs the case on that many ranks.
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
