#pragma once

#include <deque>
#include <mutex>
#include <semaphore>

#include "service/job.hpp"

namespace burnscape {

/// The Intake limits the rate of submissions, and checks each with `burnscape check`. It is thread-safe.
class Intake {
 public:
  /// Deletes any unfinished uploads that an earlier server left in the folder.
  Intake(std::filesystem::path folder, std::string program, std::vector<std::string> environment,
         std::size_t jobs_per_minute);

  /// Returns the folder for a new upload, or throws an HttpError if there are too many.
  JobFolder admit();
  /// Sets the job's estimate and flushes its files to disk, or throws an HttpError with the check's message.
  void check(Job& job, const JobFolder& folder);

 private:
  std::filesystem::path folder_;
  std::string program_;
  std::vector<std::string> environment_;
  std::size_t jobs_per_minute_;
  std::mutex mutex_;
  std::deque<double> admitted_s_;
  std::counting_semaphore<> pilots_{2};
};

/// Returns hexadecimal digits from the system's entropy source, which are fit for a secret.
std::string random_digits(int count);

}  // namespace burnscape
