#include "plan/allocation.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace burnscape {
namespace {

/// Every size up to 16, and then steps of an eighth, so that the scheduler is asked a few dozen times at
/// most.
std::vector<int> sizes_up_to(int most) {
  std::vector<int> sizes;
  for (int size = 1; size < most; size += std::max(1, size / 8)) sizes.push_back(size);
  sizes.push_back(most);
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
    // A short limit finds a gap in the queue sooner; a long one rides out a slow node.
    const double wanted_s = std::max(run_s, std::min(2 * run_s + 60, deadline_s));
    const double limit_s = std::min(60 * std::ceil(wanted_s / 60), queue.longest_job_s);
    const std::optional<double> wait_s = queue.wait_for(size, limit_s);
    if (wait_s && (!soonest || *wait_s + run_s < soonest->finish_s()))
      soonest = {size, *wait_s, run_s, limit_s};
  };
  std::vector<int> sizes = sizes_up_to(queue.largest);
  for (const int size : sizes) {
    ask(size, true);
    if (soonest && soonest->finish_s() <= deadline_s) return soonest;
  }
  std::ranges::reverse(sizes);
  for (const int size : sizes) ask(size, false);
  return soonest;
}

}  // namespace burnscape
