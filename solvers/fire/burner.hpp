#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "core/tally.hpp"
#include "solvers/fire/fire_model.hpp"

namespace burnscape {

/// Hands out clusters until it has no more for now. Several threads may call it at once.
using NextCluster = std::function<std::optional<Cluster>()>;

struct BurnOptions {
  int threads = 1;
  bool keep_arrivals = false;
  std::size_t cache_bytes = std::size_t{1} << 30;  ///< For paces and links.
};

/// One rank's fire engine.
class Burner {
 public:
  virtual ~Burner() = default;

  /// Burns every cluster that it is handed.
  virtual void burn(const NextCluster& next) = 0;
  /// What has burned since the last call.
  virtual Tally take_tally() = 0;
};

/// The travel-time engine on the CPU, with threads over clusters. The model must outlive it.
std::unique_ptr<Burner> make_cpu_burner(const FireModel& model, const BurnOptions& options);

/// Burns all of a source's clusters, on this rank alone.
Tally burn_all(Burner& burner, const IgnitionSource& ignitions);

}  // namespace burnscape
