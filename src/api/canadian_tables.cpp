#include "api/canadian_tables.hpp"

#include "io/tables/table.hpp"
#include "io/tables/text_output.hpp"
#include "model/fire_weather.hpp"
#include "solvers/behavior/fbp_weather.hpp"

namespace burnscape {
namespace {

/// A TableLines builds an output table, a value at a time. The first row's names make the header.
class TableLines {
 public:
  void add(std::string_view name, const std::string& text) {
    if (body_.empty()) names_.emplace_back(name);
    values_.push_back(text);
  }
  void add(std::string_view name, double value) { add(name, fmt::format("{:.8g}", value + 0.0)); }
  void end_row() { body_ += joined(std::exchange(values_, {}), ",") + "\n"; }
  [[nodiscard]] std::string text(const InputFile& file) const {
    if (body_.empty()) throw FileError(file, " has no rows under its header; add one for each case");
    return joined(names_, ",") + "\n" + body_;
  }

 private:
  std::vector<std::string> names_;
  std::vector<std::string> values_;
  std::string body_;
};

double number_or(const Table& table, const char* name, double otherwise, double lowest, double highest) {
  const ColumnIndex column = table.header().find({name});
  return column && !is_among(table.text(*column), {"", "na"}) ? table.number(*column, lowest, highest)
                                                              : otherwise;
}

/// An FbpRow works out one row of `fbp_table`.
struct FbpRow {
  const Table& table;
  int fuel;
  FbpType type = static_cast<FbpType>(fbp_type_of(fuel));
  double ffmc = required("ffmc", 0, highest_ffmc);
  double bui = required("bui", 0, highest_code);
  double slope = input("gs", 0, 0, 200) / 100;
  double minutes = 60 * input("hr", 1, 0, 24 * 366);
  bool accelerates = input("accel", 0, 0, 1) > 0;
  double dip_day = 0;
  double buildup = 1;
  FbpCell<double> cell{};
  FbpFire<double> fire{};

  [[nodiscard]] double input(const char* name, double otherwise, double lowest, double highest) const {
    return number_or(table, name, otherwise, lowest, highest);
  }
  [[nodiscard]] double required(const char* name, double lowest, double highest) const {
    return table.number(table.column(name), lowest, highest);
  }

  void prepare() {
    const FbpStand stand{input("cc", 80, 0, 100) / 100, input("pc", 50, 0, 100) / 100,
                         input("pdf", 35, 0, 100) / 100, input("gfl", 0.35, 0, 100)};
    const auto [spread, load] = fbp_fuel_in<double>(type, ffmc, bui, stand);
    cell = {spread, load, 0};
    if (spread.hardwood > 0 && (fuel & unstated_share) != unstated_share)
      cell.spread.share = (fuel & unstated_share) / 100.0;
    // D-2 is D-1 with a further factor, which is no part of the buildup effect.
    const auto factor_at = [&](double index) {
      return fbp_fuel_in<double>(type == FbpType::d2 ? FbpType::d1 : type, ffmc, index, {}).spread.factor;
    };
    if (type != FbpType::none) buildup = factor_at(bui) / factor_at(0);
    if (input("buieff", 1, -1, 1) <= 0 && buildup > 0) cell.spread.factor /= std::exchange(buildup, 1);
    if (load.crown_kg_m2 == 0) return;
    const double density = input("sd", 0, 0, 1e5);
    const double height_m = input("sh", 0, 0, 100);
    if (type == FbpType::c6 && density > 0 && height_m > 0)
      cell.load.crown_base_m = std::max(0.0, -11.2 + 1.06 * height_m + 0.0017 * density);
    if (const double base_m = input("cbh", 0, 0, 50); base_m > 0) cell.load.crown_base_m = base_m;
    if (const double crown = input("cfl", 0, 0, 2); crown > 0) cell.load.crown_kg_m2 = crown;
    FbpFoliage foliage =
        fbp_foliage({input("long", -120, -180, 180), input("lat", 55, -90, 90)}, input("dj", 180, 1, 366));
    auto elevation_m = static_cast<float>(input("elv", 0, -500, 9000));
    if (const double stated = input("d0", 0, 0, 366); stated > 0)
      std::tie(foliage.lowland_dip, elevation_m) = std::pair(static_cast<float>(stated), 0.0F);
    dip_day = foliage.dip_day(elevation_m);
    const double stated_pct = input("fmc", 0, 0, 300);
    cell.foliar_pct = stated_pct > 0 ? stated_pct : foliage.percent_at(elevation_m);
  }

  /// A Direction is the fire on one side of the ellipse.
  struct Direction {
    double rate;
    double crown_fraction;
    double consumption;
    double intensity;
    double minutes_to_crown;
  };

  [[nodiscard]] Direction direction(double rate, bool is_head = false) const {
    const bool can_crown = cell.load.crown_kg_m2 > 0 && type != FbpType::c6;
    const double fraction = is_head     ? fire.crown_fraction
                            : can_crown ? FbpCell<double>::crown_fraction_at(rate, fire.critical_rate)
                                        : 0;
    const double consumption = type == FbpType::none ? 0 : fire.surface_kg_m2 + fraction * fire.crown_kg_m2;
    // The time to crowning always takes the acceleration of a closed canopy.
    return {rate, fraction, consumption, fbp_heat * consumption * rate,
            rate > fire.critical_rate
                ? -math::log(1 - fire.critical_rate / rate) / fbp_acceleration(FbpType::c2, fraction)
                : 0};
  }

  void write(TableLines& lines) {
    prepare();
    const Vec2 downwind = -1.0 * math::toward(input("wd", 0, 0, 360));
    fire = cell.burn(fbp_air(ffmc), required("ws", 0, 400) * downwind,
                     -slope * math::toward(input("aspect", 0, -360, 360)), input("isi", 0, 0, 300));
    const double wind_kmh = length(fire.net_wind_kmh);
    const Vec2 heading = wind_kmh > 0 ? unit(fire.net_wind_kmh) : downwind;
    const double per_minute = fbp_acceleration(type, fire.crown_fraction);
    const double reached = accelerates ? 1 - math::exp(-per_minute * minutes) : 1;
    const double steady_minutes = minutes - (accelerates ? reached / per_minute : 0);
    const double ratio = fire.length_to_breadth;
    const double ratio_then = 1 + (ratio - 1) * reached;
    // The rate toward THETA is that of an ellipse that grows from its focus.
    const double cosine = dot(heading, math::toward(input("theta", 0, -360, 360)));
    const auto share_toward = [&](double length_to_breadth) {
      const double eccentricity = std::sqrt(1 - 1 / (length_to_breadth * length_to_breadth));
      return (1 - eccentricity) / (1 - eccentricity * cosine);
    };
    const Direction head = direction(fire.rate, true);
    const Direction back = direction(fire.back_rate);
    const Direction flank = direction((fire.rate + fire.back_rate) / (2 * ratio));
    const Direction theta = direction(fire.rate * share_toward(ratio));
    const double flank_then = (fire.rate + fire.back_rate) / (2 * ratio_then);
    lines.add("CFB", head.crown_fraction);
    lines.add("CFC", head.crown_fraction * fire.crown_kg_m2);
    lines.add("FD", type == FbpType::none       ? "NA"
                    : head.crown_fraction < 0.1 ? "S"
                    : head.crown_fraction < 0.9 ? "I"
                                                : "C");
    const std::initializer_list<std::pair<const char*, double>> numbers{
        {"HFI", head.intensity},
        {"RAZ", math::bearing_deg(heading)},
        {"ROS", fire.rate},
        {"SFC", fire.surface_kg_m2},
        {"TFC", head.consumption},
        {"BE", buildup},
        {"SF", slope >= 0.7 ? 10 : math::exp(3.533 * math::pow(slope, 1.2))},
        {"ISI", fire.isi},
        {"FFMC", ffmc},
        {"FMC", cell.foliar_pct},
        {"D0", dip_day},
        {"RSO", fire.critical_rate},
        {"CSI", fire.critical_kw_m},
        {"FROS", flank.rate},
        {"BROS", back.rate},
        {"HROSt", reached * head.rate},
        {"FROSt", reached * flank_then},
        {"BROSt", reached * back.rate},
        {"FCFB", flank.crown_fraction},
        {"BCFB", back.crown_fraction},
        {"FFI", flank.intensity},
        {"BFI", back.intensity},
        {"FTFC", flank.consumption},
        {"BTFC", back.consumption},
        {"TI", head.minutes_to_crown},
        {"FTI", flank.minutes_to_crown},
        {"BTI", back.minutes_to_crown},
        {"LB", ratio},
        {"LBt", ratio_then},
        {"WSV", wind_kmh},
        {"DH", steady_minutes * head.rate},
        {"DB", steady_minutes * back.rate},
        {"DF", steady_minutes * flank_then},
        {"TROS", theta.rate},
        {"TROSt", reached * head.rate * share_toward(ratio_then)},
        {"TCFB", theta.crown_fraction},
        {"TFI", theta.intensity},
        {"TTFC", theta.consumption},
        {"TTI", theta.minutes_to_crown}};
    for (const auto& [name, value] : numbers) lines.add(name, type == FbpType::none ? 0 : value);
  }
};

}  // namespace

std::string fbp_table(const InputFile& file) {
  const auto type_in = [](const Header& header) { return header.find({"fueltype", "fuel_type"}); };
  Table table(
      file, [&](const Header& header) { return type_in(header) && header.names().size() > 1; },
      "FuelType and the other inputs");
  const std::size_t type = type_in(table.header()).value_or(0);
  const ColumnIndex id = table.header().find({"id"});
  TableLines lines;
  for (int row = 1; table.next_row(); ++row, lines.end_row()) {
    const std::optional<int> fuel = fbp_fuel_named(table.text(type));
    if (!fuel) table.reject(type, "use an FBP fuel type, as in C-2, O-1a or M-1");
    lines.add("ID", id ? as_text_cell(std::string(table.text(*id))) : std::to_string(row));
    FbpRow{table, *fuel}.write(lines);
  }
  return lines.text(file);
}

std::string fwi_table(const InputFile& file) {
  Table table(
      file, [](const Header& header) { return header.find({"temp"}) && header.find({"rh"}); },
      "the columns mon, temp, rh, ws and prec");
  const ColumnIndex id = table.header().find({"id"});
  // Each station starts from the standard codes of spring.
  std::map<std::string, std::array<double, 3>> stations;
  TableLines lines;
  for (; table.next_row(); lines.end_row()) {
    const std::string station(id ? table.text(*id) : "");
    if (id) lines.add("ID", as_text_cell(station));
    const auto echo = [&](const char* name, double lowest, double highest) {
      const double value = table.number(table.column(lower_case(name)), lowest, highest);
      lines.add(name, value);
      return value;
    };
    const auto echo_or = [&](const char* name, double otherwise, double lowest, double highest) {
      return table.header().find({lower_case(name)}) ? echo(name, lowest, highest) : otherwise;
    };
    echo_or("LONG", 0, -360, 360);
    const double latitude_deg = echo_or("LAT", 55, -90, 90);
    echo_or("YR", 0, 0, 9999);
    const auto month = static_cast<int>(echo("MON", 1, 12));
    echo_or("DAY", 0, 1, 31);
    const FwiWeather noon{echo("TEMP", coldest_c, hottest_c), echo("RH", 0, 100), echo("WS", 0, 400),
                          echo("PREC", 0, 2000)};
    auto& [ffmc, dmc, dc] = stations.try_emplace(station, std::array{85.0, 6.0, 15.0}).first->second;
    lines.add("FFMC", ffmc = next_daily_ffmc(ffmc, noon));
    lines.add("DMC", dmc = next_dmc(dmc, noon, month, latitude_deg));
    lines.add("DC", dc = next_dc(dc, noon, month, latitude_deg));
    const double isi = initial_spread_index(ffmc, noon.wind_kmh);
    const double fwi = fire_weather_index(isi, buildup_index(dmc, dc));
    lines.add("ISI", isi);
    lines.add("BUI", buildup_index(dmc, dc));
    lines.add("FWI", fwi);
    lines.add("DSR", 0.0272 * math::pow(fwi, 1.77));
  }
  return lines.text(file);
}

}  // namespace burnscape
