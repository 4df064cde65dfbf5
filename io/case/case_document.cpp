#include "io/case/case_document.hpp"

#include <sstream>
#include <utility>

#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/eventhandler.h>

namespace burnscape {
namespace {

/// Returns a key as the file spells it.
std::string spelling_in(const YAML::Node& section, const std::string& key) {
  for (const auto& entry : section) {
    if (entry.first.IsScalar() && Setting::as_key(entry.first.Scalar()) == key) return entry.first.Scalar();
  }
  return key;
}

/// Turns a node into a section, and keeps the meaning of the shorthand `landscape: FILE`.
void open_as_section(YAML::Node& node) {
  if (node.IsMap()) return;
  YAML::Node section(YAML::NodeType::Map);
  if (node.IsScalar()) section["file"] = node.Scalar();
  node = section;
}

/// The ways of placing ignitions exclude each other, so --set of one removes the others from the file.
void drop_rival_patterns(YAML::Node& ignitions, const std::string& key) {
  const std::vector<std::string> patterns{"every", "grid", "file", "random", "seasons"};
  if (std::ranges::count(patterns, key) == 0) return;
  for (const std::string& pattern : patterns) ignitions.remove(spelling_in(ignitions, pattern));
  if (key != "seasons") ignitions.remove(spelling_in(ignitions, "fires_per_season"));
  if (key != "seasons" && key != "random") ignitions.remove(spelling_in(ignitions, "density"));
}

/// Removes the keys of the file that a --set of `dotted` takes the place of, or leaves without effect.
void drop_overruled_keys(YAML::Node& section, const std::string& dotted, const YAML::Node& value) {
  const bool leaves_terrain =
      dotted == "wind.model" && value.IsScalar() && Setting::as_key(value.Scalar()) != "terrain";
  if (leaves_terrain || dotted == "wind.stations" || dotted == "wind.grids") {
    for (const char* key : {"lee", "superpose"}) section.remove(spelling_in(section, key));
  }
  if (dotted == "weather.duration") section.remove(spelling_in(section, "end"));
  if (dotted == "weather.end") section.remove(spelling_in(section, "duration"));
}

/// Applies one KEY=VALUE of --set to the document, and returns the dotted key.
std::string apply_override(YAML::Node root, const std::string& assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos || equals == 0) {
    throw InputError("--set " + assignment +
                     " is not KEY=VALUE; write it as in --set weather.wind_speed=20km/h");
  }
  std::string dotted = Setting::as_key(assignment.substr(0, equals));
  YAML::Node value;
  try {
    value.reset(YAML::Load(assignment.substr(equals + 1)));
  } catch (const YAML::Exception& error) {
    throw InputError(
        fmt::format("--set {}: the value is not valid YAML ({}); put it in quotes", assignment, error.msg));
  }
  std::istringstream keys(dotted);
  std::string path;
  for (std::string key; std::getline(keys, key, '.'); path += key + ".") {
    open_as_section(root);
    if (path == "ignitions." && !value.IsNull()) drop_rival_patterns(root, key);
    if (!value.IsNull()) drop_overruled_keys(root, path + key, value);
    const std::string spelling = spelling_in(root, key);
    if (!root[spelling]) root[spelling] = YAML::Node(YAML::NodeType::Null);
    root.reset(root[spelling]);
  }
  root = value;
  return dotted;
}

/// Refuses a stray comma, at which yaml-cpp finds an empty document without advancing, so that `LoadAll`
/// would never end.
void require_progress(const std::string& text) {
  struct Watcher : YAML::EventHandler {
    int last_start = -1;
    void OnDocumentStart(const YAML::Mark& mark) override {
      if (std::exchange(last_start, mark.pos) == mark.pos) throw YAML::ParserException(mark, "a stray sign");
    }
    void OnDocumentEnd() override {}
    void OnNull(const YAML::Mark&, YAML::anchor_t) override {}
    void OnAlias(const YAML::Mark&, YAML::anchor_t) override {}
    void OnScalar(const YAML::Mark&, const std::string&, YAML::anchor_t, const std::string&) override {}
    void OnSequenceStart(const YAML::Mark&, const std::string&, YAML::anchor_t,
                         YAML::EmitterStyle::value) override {}
    void OnSequenceEnd() override {}
    void OnMapStart(const YAML::Mark&, const std::string&, YAML::anchor_t,
                    YAML::EmitterStyle::value) override {}
    void OnMapEnd() override {}
  } watcher;
  std::istringstream stream(text);
  for (YAML::Parser parser(stream); parser.HandleNextDocument(watcher);) {
  }
}

}  // namespace

YAML::Node parse_yaml(const std::string& path, const std::string& text) {
  std::vector<YAML::Node> documents;
  try {
    require_progress(text);
    for (const YAML::Node& document : YAML::LoadAll(text)) {
      if (!document.IsNull()) documents.push_back(document);
    }
  } catch (const YAML::DeepRecursion& error) {
    throw InputError(fmt::format("{}:{}: the nesting passes the limit of {} levels; check the brackets", path,
                                 error.mark.line + 1, error.depth()));
  } catch (const YAML::Exception& error) {
    throw InputError(
        fmt::format("{}:{}: not valid YAML ({}); check the brackets and quotes there, and use plain spaces, "
                    "not tabs or non-breaking ones",
                    path, error.mark.line + 1, error.msg));
  }
  if (documents.size() > 1)
    throw InputError(path + " holds several YAML documents; remove the `---` between them");
  return documents.empty() ? YAML::Node() : documents.front();
}

Setting load_case_document(const std::string& path, const std::string& text,
                           const std::vector<std::string>& overrides) {
  const YAML::Node root = parse_yaml(path, text);
  if (!root.IsMap())
    throw InputError(path + " is not a case; write `key: value` lines, starting with `landscape: FILE`");
  SettingSource source{path, {}};
  for (const std::string& assignment : overrides)
    source.overridden.push_back(apply_override(root, assignment));
  return {std::make_shared<const SettingSource>(std::move(source)), root, "", 0};
}

}  // namespace burnscape
