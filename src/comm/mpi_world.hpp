#pragma once

#include <mpi.h>

#include <string>

#include "comm/communicator.hpp"

namespace burnscape {

/// MPI_COMM_WORLD, initialised for as long as this object lives. Only the thread that made it may use it.
///
/// A process that no launcher started is a world of one, and does not start MPI. Starting it takes time,
/// races with other such processes for Open MPI's session folder, and aborts within a SLURM step that has no
/// PMIx.
class MpiWorld final : public Communicator {
 public:
  MpiWorld();
  ~MpiWorld() override;
  MpiWorld(const MpiWorld&) = delete;
  MpiWorld& operator=(const MpiWorld&) = delete;

  /// Starts MPI in a lone process too, for a library that cannot do without it.
  void require_mpi();

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }
  [[nodiscard]] MPI_Comm handle() const { return handle_; }
  [[nodiscard]] int rank_on_node() const { return rank_on_node_; }
  [[nodiscard]] int ranks_on_node() const { return ranks_on_node_; }
  /// The cores that this rank may run on, but no more than its share of those of the node's ranks.
  [[nodiscard]] int core_share() const { return core_share_; }

  std::vector<Bytes> all_gather_bytes(std::span<const std::byte> own) override;
  std::vector<Bytes> all_to_all_bytes(std::vector<Bytes> outgoing) override;
  void start_transfers(std::span<const Transfer> sends, std::span<const Transfer> receives) override;
  void finish_transfers() override;

  /// Ends every rank at once, unless MPI was never started. Not collective.
  void abort(int status) const;

 private:
  MPI_Comm handle_ = MPI_COMM_WORLD;
  bool has_mpi_ = false;
  std::string session_folder_;  ///< A lone process's own.
  int rank_ = 0;
  int size_ = 1;
  int rank_on_node_ = 0;
  int ranks_on_node_ = 1;
  int core_share_ = 1;
  std::vector<MPI_Request> transfers_;
};

}  // namespace burnscape
