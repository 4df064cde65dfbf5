#include "plan/allocation.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace burnscape {
namespace {

/// Returns every size up to 16, then steps of an eighth, so the scheduler is asked only a few dozen times.
std::vector<int> sizes_up_to(int max_size) {
  std::vector<int> sizes;
  for (int size = 1; size < max_size; size += std::max(1, size / 8)) sizes.push_back(size);
  sizes.push_back(max_size);
  return sizes;
}

}  // namespace

std::optional<Allocation> choose_allocation(const Queue& queue,
                                            const std::function<double(int size)>& estimate_s,
                                            double deadline_s) {
  std::optional<Allocation> soonest;
  const auto ask = [&](int size, bool within_deadline) {
    const double run_s = queue.allowance(estimate_s(size));
    if ((run_s <= deadline_s) != within_deadline || run_s > queue.longest_job_s) return;
    if (soonest && run_s >= soonest->finish_s()) return;
    // A short time limit finds a gap in the queue sooner, while a long one survives a slow node.
    const double wanted_s = std::max(run_s, std::min(2 * run_s + 60, deadline_s));
    const double limit_s = std::min(60 * std::ceil(wanted_s / 60), queue.longest_job_s);
    const std::optional<double> wait_s = queue.wait_for(size, limit_s);
    if (wait_s && (!soonest || *wait_s + run_s < soonest->finish_s()))
      soonest = {size, *wait_s, run_s, limit_s};
  };
  std::vector<int> sizes = sizes_up_to(queue.max_size);
  for (const int size : sizes) {
    ask(size, true);
    if (soonest && soonest->finish_s() <= deadline_s) return soonest;
  }
  std::ranges::reverse(sizes);
  for (const int size : sizes) ask(size, false);
  return soonest;
}

}  // namespace burnscape
