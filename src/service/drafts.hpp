#pragma once

#include <mutex>

#include "service/job.hpp"

namespace burnscape {

/// Drafts are uploads that are kept for later requests to take their files from. They are thread-safe.
class Drafts {
 public:
  explicit Drafts(std::filesystem::path folder) : folder_(std::move(folder)) { trim(max_drafts); }

  /// Moves an upload in, in the place of the draft `replaced` if there is one, and returns its id.
  std::string keep(const JobFolder& upload, const std::string& replaced);
  [[nodiscard]] std::optional<JobFolder> find(const std::string& id) const;
  /// Deletes the drafts that are a day old, and the oldest beyond a number.
  void trim(std::size_t count);

 private:
  static constexpr std::size_t max_drafts = 50;

  std::filesystem::path folder_;
  std::mutex mutex_;
};

}  // namespace burnscape
