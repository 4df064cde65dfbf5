#include <filesystem>
#include "io/case/case_keys.hpp"
#include "io/tables/response_table.hpp"

namespace burnscape {
namespace {

constexpr std::size_t max_values = 50;

Binding bind_reach(double& reach_m) { return as::quantity(reach_m, as::metres, "0 m", "5 km"); }

void value_keys(KeyList& key, ValueSettings& value, const OutputSettings& output) {
  key("name", as::custom(value.name, &Setting::text, as::unless_empty, {"text"}),
      "Names its bands and its row.")
      .by_default("the file's");
  key("file", as::path_of(value.file), "A raster of amounts, a vector file or a CSV of points.")
      .required_if(true, "homes.tif");
  key("layer", as::layer_of(value.file), "The band or layer to read.");
  key("field", as::custom(value.field, &Setting::text, as::unless_empty, {"text"}),
      "The attribute that holds each feature's amount. Without it, each is 1.");
  const auto read_response = [&output](const Setting& list) {
    const std::size_t classes = output.flame_breaks_m.size() + 1;
    if (!list.is_list() || list.items().size() != classes)
      list.reject(
          fmt::format("it has {}, and there are {} classes of flame length; give the percent change in each",
                      counted(list.is_list() ? std::ssize(list.items()) : 1, "number"), classes));
    std::vector<double> percent;
    for (const Setting& item : list.items()) percent.push_back(item.percentage(-100, 100) / units::percent);
    return percent;
  };
  key("response",
      as::custom(value.response.percent, read_response, as::list_printer({1, ""}), {"list of -100 to 100"},
                 Binding::Type::any),
      "The percent change in value under each class of flame length.")
      .required_if(true, "[-10, -25, -40, -55, -70, -85]");
  key("weight", as::number(value.response.weight, 0, 1e15), "The importance of one unit of amount.");
  key("reach", bind_reach(value.reach_m),
      "On ground that cannot burn, it takes the worst flame of each fire this near.")
      .printed_if(value.reach_m > 0);
  key.after_reading = [&value](const Setting& /*section*/) {
    if (value.name.empty()) value.name = std::filesystem::path(value.file.path).stem().string();
  };
}

void value_table_keys(KeyList& key, ValueTable& table) {
  key("table", as::file(table.file), "A CSV of response functions.")
      .required_if(true, "response_functions.csv");
  const auto read = [&table](const Setting& name, const Setting& file) {
    if (table.rasters.size() == max_values) file.reject(fmt::format("the limit is {} values", max_values));
    table.rasters[name.text()] = file.dataset();
  };
  const auto list = [&table](KeyList& own) {
    for (auto& [name, file] : table.rasters) own(name, as::dataset(file));
  };
  key("rasters", as::entries("{PP: people.tif}", {.type = Binding::Type::dataset}, read, list),
      "The raster of codes for each name in the table's column `Raster`.")
      .required_if(true, "{PP: people.tif}");
  key("reach", bind_reach(table.reach_m), "As for a listed value.").printed_if(table.reach_m > 0);
}

Binding bind_values(KeyContext context) {
  OutputSettings& output = context.settings.output;
  const auto table_form = [&output] {
    return as::section([&output](KeyList& key) { value_table_keys(key, as::filled(output.value_table)); });
  };
  Binding binding = as::list_of(
      output.values, [&output](KeyList& key, ValueSettings& value) { value_keys(key, value, output); },
      max_values, "[{name: homes, file: homes.tif, response: [-10, -25, -40, -55, -70, -85]}]");
  binding.other_form = std::make_shared<Binding>(
      as::section([](KeyList& key) { value_table_keys(key, key.spare<ValueTable>()); }));
  binding.read = [&output, context, table_form, read_list = binding.read](const Setting& setting) {
    if (output.flame_breaks_m.empty()) {
      if (context.settings.given_keys.contains("output.flame_length"))
        setting.reject("values need flame lengths; remove `flame_length: false`");
      output.flame_breaks_m = usual_flame_breaks(setting, context.settings.fire);
    }
    if (setting.is_section()) {
      read_value(table_form(), setting, context.settings.given_keys);
      output.values =
          read_response_table(as::filled(output.value_table),
                              static_cast<int>(output.flame_breaks_m.size()) + 1, context.observer);
      return;
    }
    read_list(setting);
    for (const ValueSettings& value : output.values) {
      if (lower_case(value.name) == "total" ||
          std::ranges::count(output.values, value.name, &ValueSettings::name) > 1)
        setting.reject("the name " + value.name + " is taken; give each value its own, other than total");
    }
  };
  return output.value_table ? table_form() : binding;
}

Binding bind_assets(OutputSettings& output) {
  Binding shorthand = as::dataset(output.assets);
  if (output.asset_reach_m > 0) shorthand.value = {};
  const auto declare = [&output](KeyList& key) {
    InputFile& file = output.assets ? *output.assets : key.spare<InputFile>();
    key("file", as::path_of(file), "The file.").required_if(true, "homes.gpkg");
    key("layer", as::layer_of(file), "The layer to read.");
    key("reach", bind_reach(output.asset_reach_m),
        "On ground that cannot burn, an asset is hit by fires this near.")
        .printed_if(output.asset_reach_m > 0);
    key.before_reading = [&output](const Setting& /*section*/) { output.assets.emplace(); };
  };
  return as::section(declare, shorthand);
}

Binding bind_perimeters(OutputSettings& output) {
  Binding shorthand = as::flag(output.perimeters);
  if (output.min_perimeter_m2 > 0) shorthand.value = {};
  const auto declare = [&output](KeyList& key) {
    key("min_size", as::quantity(output.min_perimeter_m2, as::hectares, "0 ha", "100000000 ha"),
        "Smaller fires are left out.");
    key.after_reading = [&output](const Setting& /*section*/) { output.perimeters = true; };
  };
  return as::section(declare, shorthand);
}

}  // namespace

void risk_keys(KeyList& key, KeyContext context) {
  OutputSettings& output = context.settings.output;
  const bool is_travel_time = context.settings.fire.method == FireMethod::travel_time;
  const char* if_travel_time = "under fire.method: travel-time";
  key("assets", bind_assets(output), "A CSV or a vector file of [assets](hazard.md#assets).")
      .allowed_if(is_travel_time, if_travel_time)
      .printed_if(output.assets.has_value())
      .printed_on_one_line();
  key("values", bind_values(context),
      "[What fire can harm or benefit](losses.md#values): a list, or `{table, rasters, reach}`.")
      .allowed_if(is_travel_time, if_travel_time);
  key("areas", as::dataset(output.districts),
      "Polygons, for each of which [figures](losses.md#areas) are wanted.");
  key("perimeters", bind_perimeters(output), "Writes [every fire's outline](losses.md#perimeters).")
      .printed_if(output.perimeters)
      .printed_on_one_line();
}

}  // namespace burnscape
