#pragma once

#include <string>

#include <mpi.h>

#include "comm/communicator.hpp"

namespace burnscape {

/// An MpiCommunicator is a group of MPI processes. A group of one makes no MPI calls.
class MpiCommunicator : public Communicator {
 public:
  static constexpr std::size_t usual_piece_bytes = std::size_t{1} << 30;

  /// Makes a group of this process alone.
  explicit MpiCommunicator(std::size_t piece_bytes = usual_piece_bytes) : piece_bytes_(piece_bytes) {}
  ~MpiCommunicator() override;
  MpiCommunicator(const MpiCommunicator&) = delete;
  MpiCommunicator& operator=(const MpiCommunicator&) = delete;

  void broadcast_bytes(std::span<std::byte> bytes, int from) override;
  std::int64_t all_reduce(std::int64_t own, Reduction reduction) override;
  Bytes gather_bytes(std::span<const std::byte> own, GatherTo receivers) override;
  std::vector<Bytes> all_to_all_bytes(std::vector<Bytes> outgoing) override;
  std::unique_ptr<Communicator> split(int color) override;
  void start_transfers(std::span<const Transfer> sends, std::span<const Transfer> receives) override;
  void finish_transfers() override;

 protected:
  void read_rank_and_size();

  MPI_Comm handle_ = MPI_COMM_WORLD;

 private:
  std::size_t piece_bytes_;  ///< MPI counts bytes in an int, so longer messages go in pieces of this size.
  std::vector<MPI_Request> transfers_;
};

/// An MpiWorld is MPI_COMM_WORLD, initialised while it lives. Only the thread that made it may use it.
///
/// A process that no launcher started is a world of one, and does not start MPI. Starting MPI takes time,
/// races with other lone processes for Open MPI's session folder, and aborts in a SLURM step without PMIx.
class MpiWorld final : public MpiCommunicator {
 public:
  explicit MpiWorld(std::size_t piece_bytes = usual_piece_bytes);
  ~MpiWorld() override;

  /// Starts MPI in a lone process too, for a library that cannot do without it.
  void require_mpi();
  /// Ends every rank at once, unless MPI was never started. This call is not collective.
  void abort(int status) const;

  [[nodiscard]] MPI_Comm handle() const { return handle_; }
  [[nodiscard]] int rank_on_node() const { return rank_on_node_; }
  [[nodiscard]] int ranks_on_node() const { return ranks_on_node_; }
  /// Returns how many cores this rank may run on, but no more than an even share among the node's ranks.
  [[nodiscard]] int core_share() const { return core_share_; }

 private:
  bool has_mpi_ = false;
  std::string session_folder_;  ///< A lone process that starts MPI gives Open MPI this private folder.
  int rank_on_node_ = 0;
  int ranks_on_node_ = 1;
  int core_share_ = 1;
};

}  // namespace burnscape
