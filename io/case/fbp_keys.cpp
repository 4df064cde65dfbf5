#include "io/case/case_keys.hpp"
#include "io/tables/text_file.hpp"
#include "model/fire_weather.hpp"
#include "model/fires.hpp"
#include "model/flame_breaks.hpp"

namespace burnscape {
namespace {

constexpr const char* if_fbp = "under landscape.fuel_system: fbp";

void code_keys(KeyList& key, StartingCodes& codes, const Weather& weather) {
  key("ffmc", as::number(codes.ffmc, 0, highest_ffmc), "The fine fuel moisture code.");
  key("bui", as::number(codes.bui, 0, highest_code), "The buildup index.");
  key("dmc", as::number(codes.dmc, 0, highest_code),
      "The duff moisture code, which with `dc` takes the place of `bui`.");
  key("dc", as::number(codes.dc, 0, highest_code), "The drought code.");
  const auto read_noon = [](const Setting& setting) {
    const std::optional<double> clock_s = parse_clock(setting.text());
    if (!clock_s) setting.reject("write a time of day, as in 13:00");
    return *clock_s;
  };
  key("noon", as::custom(codes.noon_s, read_noon, format_clock, {"as in `13:00`"}),
      "When the daily codes advance: noon in standard time, on the stream's clock.")
      .allowed_if(weather.stream && codes.dmc, "with weather.stream and `dmc`")
      .printed_if(weather.stream && codes.dmc);
  key.after_reading = [&codes](const Setting& section) {
    if (codes.dmc.has_value() != codes.dc.has_value() || (codes.dmc && codes.bui))
      section.reject("give either bui, or both dmc and dc");
  };
}

Binding bind_stand_key(const FbpStandKey& own, FireSettings& fire) {
  double& member = fire.stand.*own.member;
  const bool is_flag = own.highest == 1;
  const auto layer = std::ranges::find(fire.layers, own.name, &FormulaLayer::name);
  Binding binding{Binding::Type::any,
                  {is_flag ? "flag or raster" : fmt::format("0 to {:g}, or a raster", own.highest)},
                  is_flag ? fmt::to_string(member > 0) : as::digits(member / own.unit)};
  if (layer != fire.layers.end()) binding.value = layer->file.value_or(InputFile{});
  binding.read = [&own, &member, &fire, is_flag](const Setting& setting) {
    const std::string text = setting.is_section() ? "raster" : setting.text();
    if (is_flag && is_among(text, {"true", "false", "yes", "no", "on", "off"})) {
      member = setting.flag() ? 1 : 0;
    } else if (text.find_first_not_of("0123456789.,+-% ") != std::string::npos) {
      fire.layers.push_back({own.name, setting.dataset()});
    } else {
      member = own.unit < 1 ? setting.percentage(0, own.highest) : setting.number(0, own.highest);
      if (own.unit < 1 && member > 0 && member < own.unit && !text.ends_with('%'))
        setting.reject("it is in percent, so write 80 for four fifths");
    }
  };
  return binding;
}

std::vector<double> read_intensity_breaks(const Setting& setting) {
  // These divide the six classes of head fire intensity that Canadian agencies use.
  if (!setting.is_list())
    return setting.flag() ? std::vector{1e4, 5e5, 2e6, 4e6, 1e7} : std::vector<double>();
  std::vector<double> breaks_w_m;
  for (const Setting& item : setting.items()) {
    const std::string text = lower_case(item.text());
    const std::optional<double> kw_m =
        text.ends_with("kw/m") ? parse_number(trimmed(text.substr(0, text.size() - 4))) : std::nullopt;
    if (!kw_m || *kw_m < 1 || *kw_m > 1e6) item.reject("use 1 kW/m to 1000000 kW/m");
    if (!breaks_w_m.empty() && intensity_break_cm(1000 * *kw_m) <= intensity_break_cm(breaks_w_m.back()))
      item.reject("list the breaks in rising order, and further apart");
    breaks_w_m.push_back(1000 * *kw_m);
  }
  if (breaks_w_m.empty()) setting.reject("give some breaks, as in [500 kW/m, 4000 kW/m]");
  return breaks_w_m;
}

}  // namespace

void refuse_under_fbp(KeyList& keys, const Case& settings, std::initializer_list<std::string_view> names) {
  for (Key& key : keys) {
    if (settings.landscape.is_fbp && is_among(key.name, names))
      key.object_if(true, Key::Response::refuse,
                    "it belongs to Rothermel's model, and landscape.fuel_system is fbp; remove it")
          .required_if(false, "")
          .printed_if(false);
  }
}

void fire_code_keys(KeyList& key, KeyContext context) {
  Weather& weather = context.settings.weather;
  const bool is_fbp = context.settings.landscape.is_fbp;
  const Binding codes =
      as::section([&weather](KeyList& own) { code_keys(own, as::filled(weather.codes), weather); });
  key("codes", codes, "The [fire weather codes](canada.md#weather), or with a stream those at its first row.")
      .allowed_if(is_fbp, if_fbp)
      .printed_if(weather.codes.has_value())
      .printed_on_one_line();
  const auto read_date = [](const Setting& setting) {
    return units::day * date_at(setting.timestamp().wall_s);
  };
  key("date",
      as::custom(weather.date_s, read_date, [](double time_s) { return format_date(date_at(time_s)); },
                 {"as in `2001-10-16`"}),
      "The day whose foliar moisture holds.")
      .allowed_if(
          is_fbp && !weather.start_s && !context.settings.given_keys.contains("weather.foliar_moisture"),
          std::string(if_fbp) + ", with no start, stream or foliar_moisture");
}

void fbp_stand_key(KeyList& key, Case& settings) {
  const auto declare = [&fire = settings.fire](KeyList& own) {
    for (const FbpStandKey& one : fbp_stand_keys) own(one.name, bind_stand_key(one, fire), one.description);
  };
  key("fbp", as::section(declare), "What the Canadian fuel types leave open.")
      .allowed_if(settings.landscape.is_fbp, if_fbp)
      .printed_if(settings.landscape.is_fbp)
      .printed_on_one_line();
}

void intensity_key(KeyList& key, Case& settings) {
  OutputSettings& output = settings.output;
  key("intensity",
      as::custom(output.intensity_breaks_w_m, read_intensity_breaks, as::list_printer({1000, " kW/m"}),
                 {"flag or list"}, Binding::Type::any),
      "Maps [classes of fireline intensity](canada.md#intensity).")
      .allowed_if(output.intensity_breaks_w_m.empty() ||
                      (settings.landscape.is_fbp && settings.fire.method == FireMethod::travel_time),
                  std::string(if_fbp) + " and fire.method: travel-time")
      .object_if(tallied_breaks_cm(output).size() > max_flame_breaks, Key::Response::refuse,
                 fmt::format("with flame_length it may have {} breaks in all", max_flame_breaks));
}

}  // namespace burnscape
