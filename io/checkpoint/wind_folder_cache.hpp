#pragma once

#include <filesystem>

#include "model/wind_inputs.hpp"

namespace burnscape {

/// A WindFolderCache keeps wind solves in a folder, one file each, which any number of jobs may share. A file
/// that is damaged, or of another format, is treated as absent.
class WindFolderCache final : public WindCache {
 public:
  explicit WindFolderCache(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// Makes the folder, or throws an InputError.
  void prepare() const override;
  std::vector<std::byte> find(std::uint64_t key) override;
  void store(std::uint64_t key, std::span<const std::byte> entry) override;

 private:
  [[nodiscard]] std::filesystem::path path_of(std::uint64_t key) const;

  std::filesystem::path folder_;
};

}  // namespace burnscape
