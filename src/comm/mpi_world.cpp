#include "comm/mpi_world.hpp"

#include <sched.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <numeric>
#include <utility>

namespace burnscape {
namespace {

constexpr int transfer_tag = 1;
constexpr int all_to_all_tag = 2;

/// Starts each transfer, in pieces, with `post`, which is MPI_Isend or MPI_Irecv.
template <class Post>
void post_all(Post post, std::span<const Transfer> transfers, std::size_t piece_bytes, int tag, MPI_Comm comm,
              std::vector<MPI_Request>& requests) {
  for (const auto& [peer, bytes] : transfers) {
    for (std::size_t start = 0; start < bytes.size(); start += piece_bytes) {
      const auto count = static_cast<int>(std::min(piece_bytes, bytes.size() - start));
      post(&bytes[start], count, MPI_BYTE, peer, tag, comm, &requests.emplace_back());
    }
  }
}

void wait_for(std::vector<MPI_Request>& requests) {
  if (requests.empty()) return;
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
  requests.clear();
}

bool is_launched() {
  return std::ranges::any_of(std::array{"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK"},
                             [](const char* sign) { return std::getenv(sign) != nullptr; });
}

void start_mpi() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
}

}  // namespace

MpiCommunicator::~MpiCommunicator() {
  // Freeing is collective, so a rank that may be failing alone must skip it on its way to MPI_Abort.
  if (handle_ != MPI_COMM_WORLD && std::uncaught_exceptions() == 0) MPI_Comm_free(&handle_);
}

void MpiCommunicator::read_rank_and_size() {
  MPI_Comm_rank(handle_, &rank_);
  MPI_Comm_size(handle_, &size_);
}

void MpiCommunicator::broadcast_bytes(std::span<std::byte> bytes, int from) {
  for (std::size_t start = 0; size_ > 1 && start < bytes.size(); start += piece_bytes_) {
    const auto count = static_cast<int>(std::min(piece_bytes_, bytes.size() - start));
    MPI_Bcast(&bytes[start], count, MPI_BYTE, from, handle_);
  }
}

std::int64_t MpiCommunicator::all_reduce(std::int64_t own, Reduction reduction) {
  if (size_ == 1) return own;
  // A sum is taken as unsigned, which gives the same bits and makes wrapping around well defined.
  const bool adds = reduction == Reduction::sum;
  MPI_Allreduce(MPI_IN_PLACE, &own, 1, adds ? MPI_UINT64_T : MPI_INT64_T, adds ? MPI_SUM : MPI_MAX, handle_);
  return own;
}

Bytes MpiCommunicator::gather_bytes(std::span<const std::byte> own, GatherTo receivers) {
  if (size_ == 1) return to_bytes(own);
  const std::uint64_t own_size = own.size();
  std::vector<std::uint64_t> starts(size_ + 1);
  MPI_Allgather(&own_size, 1, MPI_UINT64_T, &starts[1], 1, MPI_UINT64_T, handle_);
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  Bytes all(receivers == GatherTo::all || is_root() ? starts.back() : 0);
  std::vector<int> offsets(size_ + 1);
  std::vector<int> counts(size_);
  // MPI's offsets are ints too, so each call fills one piece of the result from the ranks that overlap it.
  for (std::uint64_t first = 0; first < starts.back(); first += piece_bytes_) {
    for (int peer = 0; peer < size_; ++peer) {
      offsets[peer + 1] = static_cast<int>(std::clamp(starts[peer + 1], first, first + piece_bytes_) - first);
      counts[peer] = offsets[peer + 1] - offsets[peer];
    }
    const std::byte* sent =
        own.data() + (std::clamp(first, starts[rank_], starts[rank_ + 1]) - starts[rank_]);
    std::byte* piece = all.empty() ? nullptr : &all[first];
    if (receivers == GatherTo::all) {
      MPI_Allgatherv(sent, counts[rank_], MPI_BYTE, piece, counts.data(), offsets.data(), MPI_BYTE, handle_);
    } else {
      MPI_Gatherv(sent, counts[rank_], MPI_BYTE, piece, counts.data(), offsets.data(), MPI_BYTE, 0, handle_);
    }
  }
  return all;
}

std::vector<Bytes> MpiCommunicator::all_to_all_bytes(std::vector<Bytes> outgoing) {
  if (size_ == 1) return outgoing;
  std::vector<std::uint64_t> sizes(size_);
  std::ranges::transform(outgoing, sizes.begin(), &Bytes::size);
  MPI_Alltoall(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, sizes.data(), 1, MPI_UINT64_T, handle_);
  std::vector<Bytes> incoming(size_);
  incoming[rank_] = std::move(outgoing[rank_]);
  std::vector<Transfer> sends;
  std::vector<Transfer> receives;
  for (int peer = 0; peer < size_; ++peer) {
    if (peer == rank_) continue;
    incoming[peer].resize(sizes[peer]);
    sends.push_back({peer, outgoing[peer]});
    receives.push_back({peer, incoming[peer]});
  }
  std::vector<MPI_Request> requests;
  post_all(MPI_Irecv, receives, piece_bytes_, all_to_all_tag, handle_, requests);
  post_all(MPI_Isend, sends, piece_bytes_, all_to_all_tag, handle_, requests);
  wait_for(requests);
  return incoming;
}

std::unique_ptr<Communicator> MpiCommunicator::split(int color) {
  auto group = std::make_unique<MpiCommunicator>(piece_bytes_);
  if (size_ == 1) return group;
  MPI_Comm_split(handle_, color, rank_, &group->handle_);
  group->read_rank_and_size();
  return group;
}

void MpiCommunicator::start_transfers(std::span<const Transfer> sends, std::span<const Transfer> receives) {
  post_all(MPI_Irecv, receives, piece_bytes_, transfer_tag, handle_, transfers_);
  post_all(MPI_Isend, sends, piece_bytes_, transfer_tag, handle_, transfers_);
}

void MpiCommunicator::finish_transfers() { wait_for(transfers_); }

MpiWorld::MpiWorld(std::size_t piece_bytes) : MpiCommunicator(piece_bytes), has_mpi_(is_launched()) {
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof cores, &cores);
  core_share_ = CPU_COUNT(&cores);
  if (!has_mpi_) return;
  start_mpi();
  read_rank_and_size();
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(handle_, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &rank_on_node_);
  MPI_Comm_size(node, &ranks_on_node_);
  MPI_Allreduce(MPI_IN_PLACE, &cores, sizeof cores, MPI_BYTE, MPI_BOR, node);
  core_share_ = std::min(core_share_, CPU_COUNT(&cores) / ranks_on_node_);
  MPI_Comm_free(&node);
}

MpiWorld::~MpiWorld() {
  if (has_mpi_) MPI_Finalize();
  std::error_code ignored;
  if (!session_folder_.empty()) std::filesystem::remove_all(session_folder_, ignored);
}

void MpiWorld::require_mpi() {
  if (std::exchange(has_mpi_, true)) return;
  // Without these settings Open MPI starts a daemon and probes for fabrics, which takes half a second.
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
  setenv("OMPI_MCA_pml", "ob1", 0);
  setenv("OMPI_MCA_btl", "self", 0);
  // Open MPI 4 assumes that srun launched any process in which this variable is set.
  unsetenv("SLURM_NODELIST");
  std::string folder = std::filesystem::temp_directory_path() / "burnscape-mpi-XXXXXX";
  if (mkdtemp(folder.data()) != nullptr)
    setenv("OMPI_MCA_orte_tmpdir_base", (session_folder_ = folder).c_str(), 0);
  start_mpi();
}

void MpiWorld::abort(int status) const {
  if (has_mpi_) MPI_Abort(handle_, status);
}

}  // namespace burnscape
