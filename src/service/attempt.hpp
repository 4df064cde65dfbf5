#pragma once

#include <optional>

#include "service/job.hpp"
#include "service/placement.hpp"
#include "service/run_events.hpp"

namespace burnscape {

/// An Attempt is one launch of a job: a shell script that reports through files in the job's folder, and so
/// needs no server while it runs.
class Attempt {
 public:
  Attempt(JobFolder job, const std::string& id, int number);

  [[nodiscard]] const std::string& name() const { return name_; }
  /// Returns the path "attempt-N" plus a suffix, such as ".sh" or "/begun", in the job's folder.
  [[nodiscard]] std::filesystem::path file(const std::string& suffix) const {
    return job_.path / (stem_ + suffix);
  }

  /// Returns the text of the script. `program` is the path of burnscape.
  [[nodiscard]] std::string script(const std::string& program, const Job& job, const Flavour& flavour) const;

  /// A Report is what the script has written so far. Times are seconds since 1970.
  struct Report {
    std::optional<double> begun_s;
    int process = 0;            ///< The script's process id.
    std::optional<int> status;  ///< The program's exit status, once it has ended.
    double ended_s = 0;
    RunEvents events;
  };
  [[nodiscard]] Report report() const;
  /// Makes the attempt's folder. A script that starts later finds the folder there, and exits at once.
  void prevent_start() const;

 private:
  JobFolder job_;
  std::string stem_;
  std::string name_;
};

/// Returns the fraction of a job that is done, weighting each phase by its estimated time.
double progress_of(const RunEvents& events, const PhaseSeconds& seconds);

/// Updates a job whose attempt is over. The job is finished, or has failed, or goes back to `assigning` for
/// another attempt. `was_last` says that no attempt is left.
void record_outcome(Job& job, const JobFolder& folder, const Attempt::Report& report, bool was_last);

}  // namespace burnscape
