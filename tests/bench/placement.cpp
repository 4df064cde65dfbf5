// The two experiments of SparkCloud through the real planner, beside that paper's policy.

#include <fmt/format.h>

#include "tests/support/simulated_cloud.hpp"

int main() try {
  using burnscape::test::SimulatedCloud;
  constexpr unsigned repeats = 50;
  fmt::print(
      "| Jobs | Deadline | Policy | Accepted | Late | Complete | Core hours "
      "|\n|---|---|---|---|---|---|---|\n");
  for (const auto& [jobs, factor] :
       {std::pair(10, 4.0), {20, 4}, {30, 4}, {40, 4}, {10, 2}, {10, 8}, {10, 16}}) {
    for (const bool as_paper : {true, false}) {
      SimulatedCloud::Result sum;
      for (unsigned seed = 0; seed < repeats; ++seed) {
        const SimulatedCloud::Result one = SimulatedCloud({jobs, factor, as_paper, seed}).run();
        sum = {sum.accepted + one.accepted, sum.late + one.late, sum.complete + one.complete,
               sum.core_hours + one.core_hours};
      }
      fmt::print("| {} | {}x | {} | {:.0f}% | {:.1f}% | {:.1f}% | {:.2f} |\n", jobs, factor,
                 as_paper ? "paper" : "ours", 100.0 * sum.accepted / (jobs * repeats),
                 100.0 * sum.late / sum.accepted, 100.0 * sum.complete / sum.accepted,
                 sum.core_hours / repeats);
    }
  }
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
