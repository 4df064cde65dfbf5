#include "plan/memory_plan.hpp"

#include "base/errors.hpp"

namespace burnscape {
namespace {

/// This covers the libraries' code and MPI's buffers, as measured on Debian 12.
constexpr std::size_t program_bytes = 95'000'000;
/// This covers one storage tile while it is read, and the allocator's slack.
constexpr std::size_t thread_bytes = 14'000'000;

}  // namespace

MemoryPlan::MemoryPlan(std::size_t budget_bytes, int threads, std::size_t held_bytes)
    : budget_(budget_bytes),
      overhead_(program_bytes + threads * thread_bytes + held_bytes),
      threads_(threads) {}

MemoryPlan MemoryPlan::holding(std::size_t more_bytes) const {
  MemoryPlan result = *this;
  result.overhead_ += more_bytes;
  return result;
}

std::size_t MemoryPlan::budget_for(Use use, std::size_t bytes) const {
  constexpr std::size_t step = 10'000'000;
  MemoryPlan trial = *this;
  trial.budget_ = (overhead_ + bytes) / step * step;
  while ((trial.*use)() < bytes) trial.budget_ += step;
  return trial.budget_;
}

void MemoryPlan::require(Use use, std::size_t bytes, const std::string& work,
                         const std::string& otherwise) const {
  if ((this->*use)() >= bytes) return;
  throw InputError(concat(work, " needs --memory ", format_size(static_cast<double>(budget_for(use, bytes))),
                          " a rank, and has ", format_size(static_cast<double>(budget_)),
                          otherwise.empty() ? "" : "; or use ", otherwise));
}

std::size_t wind_surface_bytes(Box mesh) { return 150 * mesh.area(); }

std::size_t wind_solve_bytes(Box mesh, int ranks) {
  constexpr std::size_t air_bytes_per_column = 3500;
  const std::size_t own_rows = (mesh.height() + ranks - 1) / ranks + 4;
  return wind_surface_bytes(mesh) + air_bytes_per_column * (mesh.width() + 16) * own_rows;
}

}  // namespace burnscape
