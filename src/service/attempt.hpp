#pragma once

#include <optional>

#include "service/job.hpp"
#include "service/placement.hpp"

namespace burnscape {

/// One launch of a job. It is a script that reports through files, so it needs no server while it runs.
class Attempt {
 public:
  Attempt(JobFolder job, const std::string& id, int number);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::filesystem::path file(const std::string& suffix) const {
    return job_.path / (stem_ + suffix);
  }

  /// The shell's lines that run the job.
  [[nodiscard]] std::string commands(const std::string& program, const Job& job,
                                     const Flavour& flavour) const;

  struct Report {
    std::optional<double> begun_s;
    int process = 0;
    std::string phase;
    double phase_done = 0;
    std::optional<int> status;
    double ended_s = 0;
  };
  [[nodiscard]] Report report() const;
  /// Keeps it from running, should it be launched after all.
  void forestall() const;

 private:
  JobFolder job_;
  std::string stem_;
  std::string name_;
};

}  // namespace burnscape
