#include "io/checkpoint/checkpoint.hpp"

#include "base/errors.hpp"

namespace burnscape {

namespace fs = std::filesystem;

/// The version covers state.json, the logs, and the order of batches and passes that task numbers refer to.
/// Version 1 differs only in that state.json has no seal.
constexpr int checkpoint_format_version = 2;

fs::path checkpoint_folder(const fs::path& output_folder) { return output_folder / ".checkpoint"; }
fs::path checkpoint_file(const fs::path& output_folder) {
  return checkpoint_folder(output_folder) / "state.json";
}

Json json_of(const Checkpoint& checkpoint) {
  Json json{{"format_version", checkpoint_format_version},
            {"case", checkpoint.case_id},
            {"ignitions", checkpoint.ignition_id},
            {"overwrites", checkpoint.overwrites},
            {"attempt", checkpoint.attempt},
            {"whole_passes", checkpoint.state.whole_passes},
            {"stage_end", checkpoint.state.stage_end},
            {"left", Json::array()},
            {"logs", Json::array()}};
  for (const Range& run : checkpoint.state.left) json["left"].push_back({run.begin, run.end});
  for (const TallyLog& log : checkpoint.logs)
    json["logs"].push_back({{"file", log.path.string()}, {"bytes", log.bytes}});
  return sealed(json);
}

Checkpoint checkpoint_from(const Json& json) {
  Checkpoint checkpoint{json.at("case"),
                        json.at("ignitions"),
                        json.at("overwrites"),
                        json.at("attempt"),
                        {json.at("whole_passes"), json.at("stage_end")}};
  for (const Json& run : json.at("left")) checkpoint.state.left.push_back({run.at(0), run.at(1)});
  for (const Json& log : json.at("logs"))
    checkpoint.logs.push_back({log.at("file").get<std::string>(), log.at("bytes")});
  return checkpoint;
}

std::optional<Checkpoint> read_checkpoint(const fs::path& output_folder) {
  const fs::path path = checkpoint_file(output_folder);
  const Json json = read_json(path);
  if (std::error_code unreachable; json.empty() && !fs::exists(path, unreachable)) return std::nullopt;
  const auto damaged = [&] {
    return InputError("the checkpoint's " + path.string() +
                      " is damaged; restore it, or start afresh with --overwrite");
  };
  try {
    const int version = json.at("format_version");
    if (version > checkpoint_format_version)
      throw InputError(
          path.string() +
          " is from a later burnscape, or is damaged; use that one, or start afresh with --overwrite");
    if (is_altered(json) || json.contains("seal") != (version > 1)) throw damaged();
    return checkpoint_from(json);
  } catch (const Json::exception&) {
    throw damaged();
  }
}

void remove_checkpoint(const fs::path& output_folder) {
  // Errors are ignored, because an earlier attempt may still be writing in the folder.
  std::error_code ignored;
  fs::remove(checkpoint_file(output_folder), ignored);
  fs::remove_all(checkpoint_folder(output_folder), ignored);
}

}  // namespace burnscape
