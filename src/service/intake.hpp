#pragma once

#include <deque>
#include <mutex>
#include <semaphore>

#include "service/job.hpp"

namespace burnscape {

struct IntakeLimits {
  std::uint64_t upload_bytes = 20'000'000'000;
  std::size_t jobs_a_minute = 120;
};

/// Lets submissions in at a bounded rate, and checks them with the program itself.
class Intake {
 public:
  /// Clears away uploads that an earlier server left unfinished.
  Intake(std::filesystem::path folder, std::string program, std::vector<std::string> environment,
         IntakeLimits limits);

  [[nodiscard]] const IntakeLimits& limits() const { return limits_; }
  /// A new job's folder, or a Refusal.
  JobFolder admit();
  /// Fills in the job's estimate, or throws a Refusal with the command line's message. Its files are then on
  /// the disk.
  void check(Job& job, const JobFolder& folder);

 private:
  std::filesystem::path folder_;
  std::string program_;
  std::vector<std::string> environment_;
  IntakeLimits limits_;
  std::mutex mutex_;
  std::deque<double> admitted_s_;
  std::counting_semaphore<> pilots_{2};
};

/// Hexadecimal, and fit for a secret.
std::string random_digits(int count);

}  // namespace burnscape
