#pragma once

#include <SQLiteCpp/Database.h>

#include "service/job.hpp"
#include "service/placement.hpp"

namespace burnscape {

/// The JobStore is the SQLite database of jobs and flavours. Each change is on disk when its call returns.
class JobStore {
 public:
  /// Throws InputError if the database has a later schema.
  explicit JobStore(const std::filesystem::path& path);

  /// Returns all jobs, oldest first.
  std::vector<Job> jobs();
  void save(const Job& job);
  void erase(const std::string& id);

  /// Sets a flavour's start-up time and slowdown to their saved values, if there are any.
  void load_learned(Flavour& flavour);
  void save(const Flavour& flavour);

 private:
  SQLite::Database database_;
};

}  // namespace burnscape
