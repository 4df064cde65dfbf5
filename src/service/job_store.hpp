#pragma once

#include <SQLiteCpp/Database.h>

#include "service/job.hpp"
#include "service/placement.hpp"

namespace burnscape {

/// The jobs, and what has been learned of the flavours. Each change is on the disk when its call returns.
class JobStore {
 public:
  /// Refuses a database of a later schema.
  explicit JobStore(const std::filesystem::path& path);

  /// From the oldest.
  std::vector<Job> jobs();
  void save(const Job& job);
  void erase(const std::string& id);

  void recall(Flavour& flavour);
  void save(const Flavour& flavour);

 private:
  SQLite::Database database_;
};

}  // namespace burnscape
