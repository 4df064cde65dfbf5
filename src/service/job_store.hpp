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

  /// Returns the flavours with their saved start-up times and slowdowns, where there are any.
  std::vector<Flavour> with_learned(std::vector<Flavour> flavours);
  void save(const Flavour& flavour);

 private:
  SQLite::Database database_;
};

}  // namespace burnscape
