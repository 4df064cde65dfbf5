#include "comm/mpi_world.hpp"

#include <sched.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <limits>
#include <stdexcept>
#include <utility>

namespace burnscape {
namespace {

constexpr int transfer_tag = 1;
constexpr int all_to_all_tag = 2;

/// MPI counts in ints, so a long message travels as several.
template <class Post>
void post_in_pieces(std::span<std::byte> bytes, std::vector<MPI_Request>& requests, Post post) {
  constexpr std::size_t longest = std::size_t{1} << 30;
  for (std::size_t start = 0; start < bytes.size(); start += longest) {
    post(&bytes[start], static_cast<int>(std::min(longest, bytes.size() - start)), &requests.emplace_back());
  }
}

void post_all(std::span<const Transfer> sends, std::span<const Transfer> receives, int tag, MPI_Comm comm,
              std::vector<MPI_Request>& requests) {
  for (const Transfer& receive : receives) {
    post_in_pieces(receive.bytes, requests, [&](std::byte* start, int size, MPI_Request* request) {
      MPI_Irecv(start, size, MPI_BYTE, receive.peer, tag, comm, request);
    });
  }
  for (const Transfer& send : sends) {
    post_in_pieces(send.bytes, requests, [&](std::byte* start, int size, MPI_Request* request) {
      MPI_Isend(start, size, MPI_BYTE, send.peer, tag, comm, request);
    });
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

MpiWorld::MpiWorld() : has_mpi_(is_launched()) {
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof cores, &cores);
  core_share_ = CPU_COUNT(&cores);
  if (!has_mpi_) return;
  start_mpi();
  MPI_Comm_rank(handle_, &rank_);
  MPI_Comm_size(handle_, &size_);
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
  // Otherwise Open MPI starts a daemon and probes for fabrics, which takes half a second.
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
  setenv("OMPI_MCA_pml", "ob1", 0);
  setenv("OMPI_MCA_btl", "self", 0);
  // Open MPI 4 takes any process that has this for one that srun launched.
  unsetenv("SLURM_NODELIST");
  std::string folder = std::filesystem::temp_directory_path() / "burnscape-mpi-XXXXXX";
  if (mkdtemp(folder.data()) != nullptr)
    setenv("OMPI_MCA_orte_tmpdir_base", (session_folder_ = folder).c_str(), 0);
  start_mpi();
}

std::vector<Bytes> MpiWorld::all_gather_bytes(std::span<const std::byte> own) {
  if (size_ == 1) return {to_bytes(own)};
  const std::uint64_t own_size = own.size();
  std::vector<std::uint64_t> sizes(size_);
  MPI_Allgather(&own_size, 1, MPI_UINT64_T, sizes.data(), 1, MPI_UINT64_T, handle_);
  std::vector<int> counts;
  std::vector<int> starts;
  std::uint64_t total = 0;
  for (const std::uint64_t size : sizes) {
    counts.push_back(static_cast<int>(size));
    starts.push_back(static_cast<int>(total));
    total += size;
  }
  if (total > std::numeric_limits<int>::max()) throw std::length_error("over 2 GB gathered on every rank");
  Bytes all(total);
  MPI_Allgatherv(own.data(), counts[rank_], MPI_BYTE, all.data(), counts.data(), starts.data(), MPI_BYTE,
                 handle_);
  std::vector<Bytes> by_rank;
  by_rank.reserve(size_);
  for (int peer = 0; peer < size_; ++peer) {
    by_rank.push_back(to_bytes(std::span(all).subspan(starts[peer], counts[peer])));
  }
  return by_rank;
}

std::vector<Bytes> MpiWorld::all_to_all_bytes(std::vector<Bytes> outgoing) {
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
  post_all(sends, receives, all_to_all_tag, handle_, requests);
  wait_for(requests);
  return incoming;
}

void MpiWorld::start_transfers(std::span<const Transfer> sends, std::span<const Transfer> receives) {
  post_all(sends, receives, transfer_tag, handle_, transfers_);
}

void MpiWorld::finish_transfers() { wait_for(transfers_); }

void MpiWorld::abort(int status) const {
  if (has_mpi_) MPI_Abort(handle_, status);
}

}  // namespace burnscape
