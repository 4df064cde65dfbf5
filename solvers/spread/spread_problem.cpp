#include "solvers/spread/spread_problem.hpp"

#include "base/errors.hpp"

namespace burnscape {

std::uint32_t SpreadSettings::ember_key(std::int64_t fire) const {
  return static_cast<std::uint32_t>(CounterRng().add(seed).add_text("ember").add(fire).value());
}

std::uint32_t SpreadSettings::ticks_within(double seconds) const {
  // The allowance keeps a duration that is a whole number of ticks from losing one to rounding.
  const double ticks = std::floor(seconds / tick_s() + 1e-6);
  if (ticks >= UINT32_MAX) {
    throw InputError(concat("weather.duration is too long for cells of ", landscape->grid().cell_m,
                            " m; use at most ", std::floor(UINT32_MAX * tick_s() / units::day), " d"));
  }
  return static_cast<std::uint32_t>(ticks);
}

SpreadProblem SpreadProblem::under(const Conditions& weather) const {
  return {{*this}, sources, scenario, duration_s, weight, false, weather, sources->behavior(weather)};
}

}  // namespace burnscape
