#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

namespace burnscape {

using Bytes = std::vector<std::byte>;

/// One leg of a neighbour exchange: memory to send to a rank, or to fill from it.
struct Transfer {
  int peer = 0;
  std::span<std::byte> bytes;
};

/// The ranks of a job. Every call is collective, except transfers, which involve only their peers.
class Communicator {
 public:
  virtual ~Communicator() = default;

  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;
  [[nodiscard]] bool is_root() const { return rank() == 0; }

  /// Every rank's bytes, by rank.
  virtual std::vector<Bytes> all_gather_bytes(std::span<const std::byte> own) = 0;
  /// Sends `outgoing[r]` to rank r, and returns what each rank sent here.
  virtual std::vector<Bytes> all_to_all_bytes(std::vector<Bytes> outgoing) = 0;

  /// Transfers between two ranks pair up in order. Their memory is in use until `finish_transfers`.
  virtual void start_transfers(std::span<const Transfer> sends, std::span<const Transfer> receives) = 0;
  virtual void finish_transfers() = 0;
};

template <class Values>
Bytes to_bytes(const Values& values) {
  static_assert(std::is_trivially_copyable_v<typename Values::value_type>);
  const auto bytes = std::as_bytes(std::span(values));
  return {bytes.begin(), bytes.end()};
}

/// The values that a number of messages hold, end to end.
template <class Value>
std::vector<Value> from_bytes(std::span<const Bytes> messages) {
  static_assert(std::is_trivially_copyable_v<Value>);
  std::vector<Value> values;
  for (const Bytes& message : messages) {
    if (message.empty()) continue;
    const std::size_t start = values.size();
    values.resize(start + message.size() / sizeof(Value));
    std::memcpy(static_cast<void*>(&values[start]), message.data(), message.size());
  }
  return values;
}

}  // namespace burnscape
