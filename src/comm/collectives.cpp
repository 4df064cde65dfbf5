#include "comm/collectives.hpp"

#include <array>

#include "base/errors.hpp"

namespace burnscape {

void agree_on_errors(Communicator& comm, const std::function<void()>& local_work) {
  ExitStatus status = ExitStatus::done;
  std::string message;
  try {
    local_work();
  } catch (const ExpectedError& error) {
    status = error.status();
    message = error.what();
  }
  // One reduction finds the lowest rank that failed, or `size` if none did.
  const int failed = -max_over_ranks(comm, status != ExitStatus::done ? -comm.rank() : -comm.size());
  if (failed == comm.size()) return;
  status = broadcast_one(comm, status, failed);
  throw ExpectedError(status, broadcast(comm, message, failed));
}

void pass_to_root(Communicator& comm, std::span<const std::byte> own,
                  const std::function<void(std::span<const std::byte>)>& take) {
  const std::vector<std::size_t> sizes = gather_to_root(comm, std::vector{own.size()});
  if (!comm.is_root() && !own.empty()) {
    // A transfer has one type of memory for both ends, and does not change what it sends.
    comm.start_transfers(std::array{Transfer{0, {const_cast<std::byte*>(own.data()), own.size()}}}, {});
    comm.finish_transfers();
  }
  std::exception_ptr failure;
  for (int rank = 0; rank < std::ssize(sizes); ++rank) {
    if (sizes[rank] == 0) continue;
    Bytes received(rank > 0 ? sizes[rank] : 0);
    if (rank > 0) {
      comm.start_transfers({}, std::array{Transfer{rank, received}});
      comm.finish_transfers();
    }
    try {
      if (!failure) take(rank > 0 ? received : own);
    } catch (const ExpectedError&) {
      // The other ranks' messages must still be received.
      failure = std::current_exception();
    }
  }
  agree_on_errors(comm, [&] {
    if (failure) std::rethrow_exception(failure);
  });
}

void on_root(Communicator& comm, const std::function<void()>& work) {
  agree_on_errors(comm, [&] {
    if (comm.is_root()) work();
  });
}

}  // namespace burnscape
