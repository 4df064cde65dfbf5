#include "comm/collectives.hpp"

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

void on_root(Communicator& comm, const std::function<void()>& work) {
  agree_on_errors(comm, [&] {
    if (comm.is_root()) work();
  });
}

}  // namespace burnscape
