#include "io/case/case_document.hpp"

#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/eventhandler.h>

#include <sstream>
#include <utility>
#include "base/errors.hpp"

namespace burnscape {
namespace {

/// The key as the file spells it.
std::string spelling_in(const YAML::Node& section, const std::string& key) {
  for (const auto& entry : section) {
    if (entry.first.IsScalar() && Setting::as_key(entry.first.Scalar()) == key) return entry.first.Scalar();
  }
  return key;
}

/// Makes a node a section, keeping the meaning of the shorthand `landscape: FILE`.
void open_as_section(YAML::Node& node) {
  if (node.IsMap()) return;
  YAML::Node section(YAML::NodeType::Map);
  if (node.IsScalar()) section["file"] = node.Scalar();
  node = section;
}

/// The ways of placing ignitions exclude each other, so setting one replaces the file's.
void drop_rival_patterns(YAML::Node& ignitions, const std::string& key) {
  const std::vector<std::string> patterns{"every", "grid", "file", "random", "seasons"};
  if (std::ranges::count(patterns, key) == 0) return;
  for (const std::string& pattern : patterns) ignitions.remove(spelling_in(ignitions, pattern));
  if (key != "seasons") ignitions.remove(spelling_in(ignitions, "fires_per_season"));
  if (key != "seasons" && key != "random") ignitions.remove(spelling_in(ignitions, "density"));
}

/// Returns the dotted key.
std::string apply_override(YAML::Node root, const std::string& assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos || equals == 0) {
    refuse("--set ", assignment, " is not KEY=VALUE; write it as in --set weather.wind_speed=20km/h");
  }
  std::string dotted = Setting::as_key(assignment.substr(0, equals));
  YAML::Node value;
  try {
    value.reset(YAML::Load(assignment.substr(equals + 1)));
  } catch (const YAML::Exception& error) {
    refuse("--set ", assignment, ": the value is not valid YAML (", error.msg, "); put it in quotes");
  }
  std::istringstream keys(dotted);
  std::string path;
  for (std::string key; std::getline(keys, key, '.'); path += key + ".") {
    open_as_section(root);
    if (path == "ignitions." && !value.IsNull()) drop_rival_patterns(root, key);
    const std::string spelling = spelling_in(root, key);
    if (!root[spelling]) root[spelling] = YAML::Node(YAML::NodeType::Null);
    root.reset(root[spelling]);
  }
  root = value;
  return dotted;
}

/// At a stray comma yaml-cpp reads nothing and finds an empty document, so `LoadAll` would never end.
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
    refuse(path, ":", error.mark.line + 1, ": the nesting passes the limit of ", error.depth(),
           " levels; check the brackets");
  } catch (const YAML::Exception& error) {
    refuse(path, ":", error.mark.line + 1, ": not valid YAML (", error.msg,
           "); check the brackets and quotes there, and use plain spaces, not tabs or non-breaking ones");
  }
  if (documents.size() > 1) refuse(path, " holds several YAML documents; remove the `---` between them");
  return documents.empty() ? YAML::Node() : documents.front();
}

Setting load_case_document(const std::string& path, const std::string& text,
                           const std::vector<std::string>& overrides) {
  const YAML::Node root = parse_yaml(path, text);
  if (!root.IsMap())
    refuse(path, " is not a case; write `key: value` lines, starting with `landscape: FILE`");
  SettingSource source{path, {}};
  for (const std::string& assignment : overrides)
    source.overridden.push_back(apply_override(root, assignment));
  return {std::make_shared<const SettingSource>(std::move(source)), root, "", 0};
}

}  // namespace burnscape
