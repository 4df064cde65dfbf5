#include "io/report/chart.hpp"
#include "io/report/display_units.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace burnscape {
namespace {

constexpr Colour grid_colour{225, 225, 228};
constexpr double label_px = 14;

std::string tick_label(double value) { return in_digits(value, 10); }

/// An axis whose ticks are round numbers that span the data.
class Axis {
 public:
  Axis(double lowest, double highest, bool logarithmic) : logarithmic_(logarithmic) {
    if (logarithmic) {
      // A range of up to three decades has ticks at 1, 2 and 5 in each.
      const bool by_decades = highest / lowest > 1000;
      ticks_ = {by_decades ? std::pow(10, std::floor(std::log10(lowest) + 1e-9)) : round_step(lowest)};
      while (ticks_.size() < 2 || ticks_.back() < highest * (1 - 1e-9))
        ticks_.push_back(by_decades ? 10 * ticks_.back() : round_step(2.6 * ticks_.back()));
      return;
    }
    const double step = round_step(std::max(highest, 1e-9) / 4);
    for (ticks_ = {0}; ticks_.size() < 2 || ticks_.back() < highest * (1 - 1e-9);)
      ticks_.push_back(step * static_cast<double>(ticks_.size()));
  }

  [[nodiscard]] const std::vector<double>& ticks() const { return ticks_; }
  [[nodiscard]] double widest_label_px() const {
    double widest = 0;
    for (const double tick : ticks_) widest = std::max(widest, text_width(tick_label(tick), label_px));
    return widest;
  }
  /// Returns a value's position, from 0 at the first tick to 1 at the last.
  [[nodiscard]] double share_of(double value) const {
    return logarithmic_ ? std::log(value / ticks_.front()) / std::log(ticks_.back() / ticks_.front())
                        : value / ticks_.back();
  }

 private:
  bool logarithmic_;
  std::vector<double> ticks_;
};

}  // namespace

Chart size_chart(double distance, std::vector<Vec2> historical, std::vector<Vec2> simulated) {
  return {fmt::format("Share of fires no larger (KS distance {:.3f})", distance),
          "hectares",
          {{"historical", ink, std::move(historical)}, {"simulated", simulated_red, std::move(simulated)}},
          true};
}

void Chart::save_png(const std::filesystem::path& path) const {
  constexpr Box frame{0, 0, 900, 560};
  Canvas canvas(frame.east, frame.south);
  draw(canvas, frame);
  canvas.save_png(path);
}

void Chart::draw(Drawing& canvas, Box place) const {
  std::vector<Vec2> all;
  const auto is_gap = [](Vec2 point) { return std::isnan(point.x); };
  for (const Series& one : series) std::ranges::remove_copy_if(one.points, std::back_inserter(all), is_gap);
  const auto [left, right] = std::ranges::minmax(all, {}, &Vec2::x);
  const auto [bottom, top] = std::ranges::minmax(all, {}, &Vec2::y);
  const Axis across(left.x, right.x, logarithmic_x);
  const Axis up(bottom.y, top.y, logarithmic_y);
  const double label_width = across.widest_label_px();
  const Box frame{place.west + std::max(70, 16 + static_cast<int>(up.widest_label_px())), place.north + 76,
                  place.east - std::max(30, 4 + static_cast<int>(label_width / 2)), place.south - 56};
  const auto pixel_of = [&](Vec2 point) {
    return Vec2{frame.west + frame.width() * across.share_of(point.x),
                frame.south - frame.height() * up.share_of(point.y)};
  };
  // `anchor` is the share of the label's width that lies to the left of `at`.
  const auto label = [&](Vec2 at, const std::string& words, double anchor) {
    canvas.text(at - Vec2{anchor * text_width(words, label_px), 0}, words, label_px);
  };

  // Where the labels would run into each other, only every `stride`th tick has one.
  const auto gaps = static_cast<double>(across.ticks().size() - 1);
  const int stride = static_cast<int>(std::ceil((label_width + 4) * gaps / frame.width()));
  for (int tick = 0; const double x : across.ticks()) {
    const Vec2 foot = pixel_of({x, up.ticks().front()});
    canvas.line({foot, pixel_of({x, up.ticks().back()})}, 1, grid_colour);
    if (tick++ % stride == 0) label(foot + Vec2{0, 20}, tick_label(x), 0.5);
  }
  for (const double y : up.ticks()) {
    const Vec2 start = pixel_of({across.ticks().front(), y});
    canvas.line({start, pixel_of({across.ticks().back(), y})}, 1, grid_colour);
    label(start + Vec2{-8, 5}, tick_label(y), 1);
  }
  label({(frame.west + frame.east) / 2.0, frame.south + 44.0}, x_name, 0.5);
  canvas.text({static_cast<double>(frame.west), place.north + 32.0}, title, 20);
  Vec2 key{static_cast<double>(frame.west), place.north + 54.0};
  for (Series one : series) {
    for (Vec2& point : one.points) point = pixel_of(point);
    for (auto first = one.points.begin(); first != one.points.end();) {
      const auto last = std::find_if(first, one.points.end(), is_gap);
      canvas.line({first, last}, 2.5, one.colour);
      first = std::find_if_not(last, one.points.end(), is_gap);
    }
    canvas.line({key, key + Vec2{20, 0}}, 2.5, one.colour);
    canvas.text(key + Vec2{28, 5}, one.name, label_px);
    key.x += 50 + text_width(one.name, label_px);
  }
}

}  // namespace burnscape
