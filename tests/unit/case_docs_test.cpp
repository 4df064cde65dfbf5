// Generates docs/case.schema.json and the key tables of docs/case-file.md from the keys' declarations, and
// checks that the committed files are up to date.

#include <fstream>
#include <regex>

#include <nlohmann/json.hpp>

#include <fmt/ranges.h>

#include "io/case/case_keys.hpp"
#include "tests/support/program.hpp"

namespace burnscape::test {
namespace {

using Schema = nlohmann::ordered_json;
using ValueType = Binding::Type;

Schema schema_of_value(const Binding& binding) {
  const auto number = [](const std::string& text) { return Schema::parse(text); };
  switch (binding.type) {
    case ValueType::scalar:
      return {{"type", {"string", "number"}}};
    case ValueType::any:
      return Schema::object();
    case ValueType::flag:
      return {{"type", "boolean"}};
    case ValueType::choice: {
      Schema words;
      for (const std::string& word : binding.range)
        words.push_back(parse_number(word) ? number(word) : Schema(word));
      return {{"enum", words}};
    }
    case ValueType::number:
    case ValueType::whole_number:
      // Editors take 1e6 and 0,5 for strings, so strings of digits are allowed too.
      return {{"type", {binding.type == ValueType::number ? "number" : "integer", "string"}},
              {"pattern", "^[-+0-9.,eE]+$"},
              {"minimum", number(binding.range.at(0))},
              {"maximum", number(binding.range.at(1))}};
    case ValueType::quantity:
      return {{"type", "string"}, {"pattern", "^[0-9.,].*[A-Za-z]"}};
    case ValueType::file:
      return {{"type", "string"}};
    case ValueType::dataset:
      return {{"type", {"string", "object"}},
              {"additionalProperties", false},
              {"properties", {{"file", {{"type", "string"}}}, {"layer", {{"type", {"string", "integer"}}}}}}};
  }
  return {};
}

/// The schema lists required keys only where they are required in every case.
Schema schema_of(const Binding& binding, bool lists_required = false) {
  if (binding.other_form) {
    Binding list = binding;
    list.other_form = nullptr;
    return {{"anyOf", {schema_of(list), schema_of(*binding.other_form, true)}}};
  }
  if (binding.is_list) return {{"type", "array"}, {"items", schema_of(*binding.entry, true)}};
  if (binding.entry) return {{"type", "object"}, {"additionalProperties", schema_of(*binding.entry, true)}};
  if (!binding.declare) return schema_of_value(binding);
  static const std::regex link(R"(\[([^\]]*)\]\([^)]*\))");
  Schema section{{"type", binding.type == ValueType::flag ? Schema{"boolean", "object"}
                          : binding.read                  ? Schema{"string", "number", "object"}
                                                          : Schema{"object", "null"}},
                 {"additionalProperties", false}};
  for (const Key& key : KeyList(binding)) {
    Schema part{{"description", std::regex_replace(key.description, link, "$1")}};
    part.update(schema_of(key.binding));
    section["properties"][key.name] = part;
    if (lists_required && !key.example.empty()) section["required"].push_back(key.name);
  }
  return section;
}

/// Prints each key that has no keys of its own on one line, so that a new key makes a change of one line.
std::string format_schema(const Schema& schema, const std::string& indent = "") {
  std::string line = schema.dump();
  if (!schema.is_object() || line.find("\"description\"", 2) == std::string::npos) return line;
  Words members;
  for (const auto& [name, value] : schema.items())
    members.push_back(fmt::format("{}  \"{}\": {}", indent, name, format_schema(value, indent + "  ")));
  return fmt::format("{{\n{}\n{}}}", fmt::join(members, ",\n"), indent);
}

std::string describe_range(const Binding& binding) {
  if (binding.type == ValueType::choice) return fmt::format("`{}`", fmt::join(binding.range, "`, `"));
  if (binding.type != ValueType::whole_number) return fmt::format("{}", fmt::join(binding.range, " to "));
  const std::int64_t highest = std::stoll(binding.range.at(1));
  return binding.range[0] + (highest == max_whole_number ? " or more" : " to " + with_thousands(highest));
}

std::string describe_default(const Key& key) {
  if (!key.default_text.empty()) return key.default_text;
  if (!key.example.empty()) return "required";
  const auto* value = std::get_if<std::string>(&key.binding.value);
  return value != nullptr && (key.is_printed || key.binding.type == ValueType::flag) ? "`" + *value + "`"
                                                                                     : "";
}

/// Returns a table's rows for a section, and for its subsections if it is `deep`.
std::string rows_of(const Binding& section, const std::string& prefix, bool deep) {
  std::string rows;
  for (const Key& key : KeyList(section)) {
    const std::string name = prefix + key.name;
    rows += fmt::format("| `{}` | {} | {} | {} |\n", name, describe_range(key.binding), describe_default(key),
                        key.description);
    if (deep || key.binding.is_list)
      rows += key.binding.entry
                  ? rows_of(*key.binding.entry, name + (key.binding.is_list ? "[]." : ".CODE."), deep)
                  : rows_of(key.binding, name + ".", deep);
  }
  return std::regex_replace(rows, std::regex("  "), " ");
}

/// Replaces what stands between `<!-- keys: NAME -->` and the next blank line.
void replace_table(std::string& manual, const std::string& name, const std::string& rows) {
  const std::string marker = "<!-- keys: " + name + " -->\n\n";
  const std::size_t found = manual.find(marker);
  ASSERT_NE(found, std::string::npos) << "docs/case-file.md needs the line " << marker;
  const std::size_t begin = found + marker.size();
  manual.replace(begin, manual.find("\n\n", begin) + 1 - begin,
                 "| Key | Value | Default | Meaning |\n|---|---|---|---|\n" + rows);
}

class CaseDocs : public ::testing::Test {
 protected:
  static void expect_file(const std::string& name, const std::string& generated) {
    if (std::getenv("BURNSCAPE_WRITE_DOCS") != nullptr) std::ofstream(source_folder() / name) << generated;
    EXPECT_EQ(read_file(source_folder() / name), generated)
        << name << " differs from the declarations in io/case. To regenerate it, run\n"
        << "  BURNSCAPE_WRITE_DOCS=1 build/bin/unit-tests --gtest_filter='CaseDocs.*'";
  }

  Case blank;
  Observer quiet;
  Binding top = bind_case({blank, Purpose::run, quiet});
};

TEST_F(CaseDocs, TheSchemaIsUpToDate) {
  Schema schema{
      {"$schema", "http://json-schema.org/draft-07/schema#"},
      {"title", "burnscape case"},
      {"description", "Generated from io/case. See case-file.md. The program also takes other spellings."}};
  schema.update(schema_of(top, true));
  expect_file("docs/case.schema.json", format_schema(schema) + "\n");
}

TEST_F(CaseDocs, TheManualsTablesAreUpToDate) {
  std::string manual = read_file(source_folder() / "docs/case-file.md");
  replace_table(manual, "top", rows_of(top, "", false));
  for (const Key& key : KeyList(top)) {
    // Every layer has the same keys, which the manual's prose explains once.
    if (key.binding.declare)
      replace_table(manual, key.name, rows_of(key.binding, "", key.name != "landscape"));
  }
  expect_file("docs/case-file.md", manual);
}

}  // namespace
}  // namespace burnscape::test
