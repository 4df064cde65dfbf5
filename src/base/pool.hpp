#pragma once

#include <array>
#include <memory>
#include <vector>

namespace burnscape {

/// A Pool hands out objects that keep their addresses until all are taken back at once. It keeps their
/// memory, so an object may hold the values of its last use.
template <class Value>
class Pool {
 public:
  Value& take() {
    if (taken_ == chunks_.size() * chunk_values) chunks_.push_back(std::make_unique<Chunk>());
    const std::size_t index = taken_++;
    return (*chunks_[index / chunk_values])[index % chunk_values];
  }
  void take_all_back() { taken_ = 0; }
  [[nodiscard]] std::size_t bytes_taken() const { return taken_ * sizeof(Value); }

 private:
  static constexpr std::size_t chunk_values = 64;
  using Chunk = std::array<Value, chunk_values>;

  std::vector<std::unique_ptr<Chunk>> chunks_;
  std::size_t taken_ = 0;
};

}  // namespace burnscape
