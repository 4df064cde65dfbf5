#include "plan/season_calendar.hpp"

#include "base/hash.hpp"

namespace burnscape {

SeasonCalendar::SeasonCalendar(std::int64_t seasons, double fires_per_season, std::uint64_t seed)
    : ends_(seasons) {
  const CounterRng stream = CounterRng().add(seed).add_text("season");
  const auto wait_before = [&](std::int32_t fire) {
    return -math::log(1 - CounterRng(stream).add(fire).fraction()) / fires_per_season;
  };
  std::int32_t fires = 0;
  double next = wait_before(0);
  for (std::int32_t& end : ends_) {
    while (next < 1) next += wait_before(++fires);
    end = fires;
    next -= 1;
  }
}

}  // namespace burnscape
