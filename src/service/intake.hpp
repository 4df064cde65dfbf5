#pragma once

#include <deque>
#include <mutex>
#include <semaphore>

#include "service/job.hpp"

namespace burnscape {

/// The Intake limits the rate of submissions, and has the program examine each upload. It is thread-safe.
class Intake {
 public:
  /// Deletes any unfinished uploads that an earlier server left in the folder.
  Intake(std::filesystem::path folder, std::string program, std::vector<std::string> environment,
         std::size_t jobs_per_minute);

  /// Returns the folder for a new upload, or throws an HttpError if there are too many. Only jobs count
  /// toward the rate.
  JobFolder admit(bool is_job);

  // These throw an HttpError with the program's message.
  /// Sets the job's estimate and warnings, and returns the resolved case.
  /// A check that `is_brief` gives a rougher estimate at once.
  std::string check(Job& job, const JobFolder& folder, bool is_brief = false);
  /// Returns JSON of a case's grid, with a picture of its fuels.
  std::string preview(const std::string& case_name, const JobFolder& folder);
  /// Returns the case that `burnscape init` makes of one of an upload's files.
  std::string draft_case(const std::string& name, const JobFolder& folder);

  /// Flushes an upload's files to disk.
  void flush(const JobFolder& folder) const;

 private:
  /// Runs `burnscape` on a file, confined to the upload's folder. What it prints goes to the file `printed`
  /// there.
  void examine(const std::vector<std::string>& command, const std::string& name, const JobFolder& folder);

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
