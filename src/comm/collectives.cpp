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
  const std::vector<ExitStatus> statuses = all_gather_one(comm, status);
  for (int rank = 0; rank < comm.size(); ++rank) {
    if (statuses[rank] != ExitStatus::done)
      throw ExpectedError(statuses[rank], broadcast(comm, message, rank));
  }
}

void on_root(Communicator& comm, const std::function<void()>& work) {
  agree_on_errors(comm, [&] {
    if (comm.is_root()) work();
  });
}

}  // namespace burnscape
