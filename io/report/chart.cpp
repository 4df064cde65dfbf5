#include "io/report/chart.hpp"

#include "base/text.hpp"

namespace burnscape {
namespace {

constexpr Colour grid_colour{225, 225, 228};
constexpr double label_px = 11;

class Axis {
 public:
  Axis(double lowest, double highest, bool logarithmic) : logarithmic_(logarithmic) {
    if (logarithmic) {
      const double base = highest / lowest > 1024 ? 10 : 2;
      ticks_ = {std::pow(base, std::floor(std::log(lowest) / std::log(base) + 1e-9))};
      while (ticks_.size() < 2 || ticks_.back() < highest) ticks_.push_back(ticks_.back() * base);
      return;
    }
    const double step = round_step(std::max(highest, 1e-9) / 4);
    for (ticks_ = {0}; ticks_.size() < 2 || ticks_.back() < highest * (1 - 1e-9);)
      ticks_.push_back(step * static_cast<double>(ticks_.size()));
  }

  [[nodiscard]] const std::vector<double>& ticks() const { return ticks_; }
  [[nodiscard]] double share_of(double value) const {
    return logarithmic_ ? std::log(value / ticks_.front()) / std::log(ticks_.back() / ticks_.front())
                        : value / ticks_.back();
  }

 private:
  bool logarithmic_;
  std::vector<double> ticks_;
};

}  // namespace

double round_step(double value) {
  const double decade = std::pow(10, std::floor(std::log10(value)));
  if (value >= 5 * decade) return 5 * decade;
  return value >= 2 * decade ? 2 * decade : decade;
}

void Chart::draw(Drawing& canvas, Box place) const {
  std::vector<Vec2> all;
  for (const Series& one : series) all.insert(all.end(), one.points.begin(), one.points.end());
  const auto [left, right] = std::ranges::minmax(all, {}, &Vec2::x);
  const auto [bottom, top] = std::ranges::minmax(all, {}, &Vec2::y);
  const Axis across(left.x, right.x, logarithmic_x);
  const Axis up(bottom.y, top.y, logarithmic_y);
  const Box frame{place.west + 70, place.north + 76, place.east - 30, place.south - 56};
  const auto pixel_of = [&](Vec2 point) {
    return Vec2{frame.west + frame.width() * across.share_of(point.x),
                frame.south - frame.height() * up.share_of(point.y)};
  };
  const auto centred = [&](Vec2 at, const std::string& words) {
    canvas.text(at - Vec2{Canvas::text_width(words, label_px) / 2, 0}, words, label_px, ink);
  };

  for (const double x : across.ticks()) {
    canvas.line(pixel_of({x, up.ticks().front()}), pixel_of({x, up.ticks().back()}), 1, grid_colour);
    centred(pixel_of({x, up.ticks().front()}) + Vec2{0, 20}, concat(x));
  }
  for (const double y : up.ticks()) {
    const Vec2 start = pixel_of({across.ticks().front(), y});
    canvas.line(start, pixel_of({across.ticks().back(), y}), 1, grid_colour);
    canvas.text(start + Vec2{-8 - Canvas::text_width(concat(y), label_px), 5}, concat(y), label_px, ink);
  }
  centred({(frame.west + frame.east) / 2.0, frame.south + 44.0}, x_name);
  canvas.text({static_cast<double>(frame.west), place.north + 32.0}, title, 16, ink);
  Vec2 key{static_cast<double>(frame.west), place.north + 54.0};
  for (const Series& one : series) {
    for (std::size_t index = 0; index < one.points.size(); ++index)
      canvas.line(pixel_of(one.points[index > 0 ? index - 1 : 0]), pixel_of(one.points[index]), 2.5,
                  one.colour);
    canvas.line(key, key + Vec2{20, 0}, 2.5, one.colour);
    canvas.text(key + Vec2{28, 5}, one.name, label_px, ink);
    key.x += 50 + Canvas::text_width(one.name, label_px);
  }
}

}  // namespace burnscape
