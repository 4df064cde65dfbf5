// This program stands in for burnscape in a job script, and fails unless the launcher's fence holds every
// rank until all have reached it. MPI_Init and MPI_Finalize each wait at that fence, and the second wait can
// be timed.
#include <chrono>
#include <thread>

#include <mpi.h>

int main() {
  using namespace std::chrono_literals;
  int rank = 0;
  MPI_Init(nullptr, nullptr);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const auto start = std::chrono::steady_clock::now();
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0) std::this_thread::sleep_for(2s);
  MPI_Finalize();
  return std::chrono::steady_clock::now() - start >= 2s ? 0 : 1;
}
