#include "service/flavour_file.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/threads.hpp"
#include "base/units.hpp"
#include "io/case/case_document.hpp"
#include "io/tables/text_file.hpp"
#include "launch/machine_limits.hpp"
#include "launch/slurm.hpp"

namespace burnscape {
namespace {

Flavour read_flavour(const Setting& section) {
  section.allow_only({"name", "partition", "cores", "gpus", "memory", "workers", "startup", "idle"});
  const auto name_in = [](const Setting& word) {
    if (!is_slurm_name(word.text())) word.reject("use one name, of letters, digits and _-.@");
    return word.text();
  };
  Flavour flavour{
      .partition = name_in(section.require("partition", "cloud")),
      .cores = static_cast<int>(section.require("cores", "4").whole_number(1, 4096)),
      .memory_bytes = section.require("memory", "8 GB").quantity(Dimension::memory, "400 MB", "100 TB"),
      .idle_s = units::minute,
      .startup_s = 2 * units::minute};
  const std::optional<Setting> name = section.find("name");
  flavour.name = name ? name_in(*name) : fmt::format("{}-{}", flavour.partition, flavour.cores);
  if (const auto gpus = section.find("gpus")) flavour.gpus = static_cast<int>(gpus->whole_number(0, 1));
  if (const auto workers = section.find("workers"))
    flavour.max_workers = static_cast<int>(workers->whole_number(1, 1000));
  if (const auto startup = section.find("startup"))
    flavour.startup_s = startup->quantity(Dimension::time, "0 s", "7 d");
  if (const auto idle = section.find("idle"))
    flavour.idle_s = idle->quantity(Dimension::time, "0 s", "366 d");
  return flavour;
}

}  // namespace

std::vector<Flavour> read_flavours(const std::string& path) {
  const YAML::Node document = parse_yaml(path, read_text({path, ""}, std::size_t{1} << 20));
  const Setting top(std::make_shared<const SettingSource>(SettingSource{path}), document,
                    document.IsMap() ? "" : "flavours", 0);
  if (top.is_section()) top.allow_only({"flavours"});
  const Setting list = top.is_section() ? top.require("flavours", "[...]") : top;
  if (!list.is_list() || list.items().empty() || list.items().size() > max_flavours)
    list.reject(fmt::format("list 1 to {}, each as in `- {{partition: cloud, cores: 4, memory: 8 GB}}`",
                            max_flavours));
  std::vector<Flavour> flavours;
  for (const Setting& item : list.items()) {
    flavours.push_back(read_flavour(item));
    if (std::ranges::count(flavours, flavours.back().name, &Flavour::name) > 1)
      item.reject("give each flavour a name of its own");
  }
  std::ranges::sort(flavours, {}, [](const Flavour& one) {
    return std::tie(one.gpus, one.cores, one.memory_bytes, one.name);
  });
  return flavours;
}

Flavour local_flavour(int workers) {
  const int cores = std::max(1, std::min(usable_cores(), group_limits().cores.value_or(INT32_MAX)) / workers);
  return {.name = fmt::format("local-{}", cores),
          .cores = cores,
          .memory_bytes = 0.75 * usable_memory_bytes() / workers,
          .max_workers = workers,
          .idle_s = INFINITY};
}

}  // namespace burnscape
