#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

namespace burnscape {

using Bytes = std::vector<std::byte>;

/// A Transfer is one point-to-point message: the memory to send to the rank `peer`, or to fill from it.
struct Transfer {
  int peer = 0;
  std::span<std::byte> bytes;
};

/// A Communicator is a group of ranks: MPI processes or, in tests, threads. Every virtual call is collective,
/// except transfers, which involve only their peers. Messages may be of any size. See also collectives.hpp.
class Communicator {
 public:
  enum class Reduction { sum, max };
  enum class GatherTo { root, all };

  virtual ~Communicator() = default;

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool is_root() const { return rank_ == 0; }

  /// Overwrites `bytes` with those of the rank `from`. Every rank must pass the same number of bytes.
  virtual void broadcast_bytes(std::span<std::byte> bytes, int from) = 0;
  /// Returns the sum, modulo 2^64, or the maximum of the ranks' values.
  virtual std::int64_t all_reduce(std::int64_t own, Reduction reduction) = 0;
  /// Returns every rank's bytes, concatenated in rank order. A rank that is not a receiver gets none.
  virtual Bytes gather_bytes(std::span<const std::byte> own, GatherTo receivers) = 0;
  /// Sends `outgoing[r]` to rank r, and returns what each rank sent here.
  virtual std::vector<Bytes> all_to_all_bytes(std::vector<Bytes> outgoing) = 0;
  /// Returns the group of the ranks that pass the same `color` (0 or more), in their present order.
  virtual std::unique_ptr<Communicator> split(int color) = 0;

  /// Starts transfers, which match in order between two ranks. Their memory is busy until `finish_transfers`.
  virtual void start_transfers(std::span<const Transfer> sends, std::span<const Transfer> receives) = 0;
  virtual void finish_transfers() = 0;

 protected:
  int rank_ = 0;
  int size_ = 1;
};

template <class Values>
Bytes to_bytes(const Values& values) {
  static_assert(std::is_trivially_copyable_v<typename Values::value_type>);
  const auto bytes = std::as_bytes(std::span(values));
  return {bytes.begin(), bytes.end()};
}

template <class Value>
std::vector<Value> from_bytes(std::span<const std::byte> bytes) {
  static_assert(std::is_trivially_copyable_v<Value>);
  std::vector<Value> values(bytes.size() / sizeof(Value));
  if (!values.empty()) std::memcpy(static_cast<void*>(&values[0]), &bytes[0], values.size() * sizeof(Value));
  return values;
}

}  // namespace burnscape
