#pragma once

/// The declaration of a key of the case file. It is the only description of the key: the reader, the
/// warnings, the resolved case, the fingerprint, the JSON schema and the manual's tables all follow from it.

#include <any>
#include <functional>
#include <list>

#include "io/case/setting.hpp"

namespace burnscape {

struct KeyList;
using Reader = std::function<void(const Setting&)>;
using Declarer = std::function<void(KeyList&)>;

/// A Binding ties a key to a member of `Case`, to which it holds a reference. bindings.hpp makes them.
struct Binding {
  /// The types of value that the JSON schema tells apart.
  enum class Type { scalar, any, flag, choice, number, whole_number, quantity, file, dataset };
  /// A value as a case file would state it: nothing, a scalar, a file or a list.
  using Value = std::variant<std::monostate, std::string, InputFile, std::vector<std::string>>;

  Type type = Type::scalar;
  std::vector<std::string> range;  ///< The lowest and highest values, or the choices, or a phrase.
  Value value;                     ///< What the member held when the binding was made.
  Reader read;       ///< Sets the member. For a section with fixed keys it reads only the shorthand.
  Declarer declare;  ///< Lists a section's keys. It runs again after each is read, to update conditions.
  std::shared_ptr<const Binding> entry;  ///< Describes the values of a section whose keys the user names.
  bool is_list = false;                  ///< The entries have no keys, but are the items of a list.
  std::shared_ptr<const Binding> other_form;  ///< A section that a case may write in place of the list.
};

/// A Key is one declared key. Its conditions are plain values. Those that require or refuse the key see the
/// keys read before it, and its own value. Those of warnings and of printing see the whole case.
struct Key {
  enum class Response { refuse, warn, note };

  std::string name;
  Binding binding;
  std::string description;   ///< Markdown, for the manual and the schema.
  std::string default_text;  ///< For the manual, where printing the member's default would not do.
  std::string example;       ///< A value to suggest. It is set only while the key is required.
  std::vector<std::pair<Response, std::string>> objections;  ///< What to say if the case gives this key.
  bool is_printed = true;
  bool is_fingerprinted = true;
  bool is_inline = false;

  Key& by_default(const char* text) { return set(default_text, text); }
  Key& required_if(bool condition, const char* value) { return set(example, condition ? value : ""); }
  /// Otherwise leaves the key out of the resolved case, and so out of the fingerprint.
  Key& printed_if(bool condition) { return set(is_printed, condition); }
  /// A new key must stay out of the fingerprint while it has its default, or old checkpoints will not resume.
  Key& fingerprinted_if(bool condition) { return set(is_fingerprinted, condition); }
  Key& printed_on_one_line() { return set(is_inline, true); }
  Key& object_if(bool condition, Response response, std::string message) {
    if (condition) objections.emplace_back(response, std::move(message));
    return *this;
  }
  /// Refuses the key unless it can act, and tells the manual when it can: "under wind.model: terrain".
  Key& allowed_if(bool condition, const std::string& when) {
    description += " Allowed only " + when + ".";
    return object_if(!condition, Response::refuse, "it acts only " + when);
  }
  /// Like `allowed_if`, but only warns. It is for keys that existing cases may give where they cannot act.
  Key& acts_if(bool condition, const std::string& when) {
    description += " Acts only " + when + ".";
    return object_if(!condition, Response::warn, "acts only " + when);
  }

 private:
  Key& set(auto& field, const auto& to) {
    field = to;
    return *this;
  }
};

/// The keys of one section. Their order is that of the resolved case, and so is part of the fingerprint.
struct KeyList : std::vector<Key> {
  explicit KeyList(const Binding& section) {
    if (section.declare) section.declare(*this);
  }

  /// Declares a key.
  Key& operator()(std::string name, Binding binding, std::string description = "") {
    return emplace_back(Key{std::move(name), std::move(binding), std::move(description)});
  }
  /// Returns a blank value to bind keys to, where the case has no such member.
  template <class Value>
  Value& spare() {
    return spares.emplace_back().emplace<Value>();
  }

  Reader before_reading;               ///< Takes the whole section, for work that needs several keys.
  Reader after_reading;                ///< The same, once the keys have been read.
  std::vector<std::string> read_last;  ///< The keys that need the values of keys declared after them.
  std::list<std::any> spares;
};

/// Reads a value, or a section and all that it holds. Records in `given` the keys that it finds.
void read_value(const Binding& binding, const Setting& setting, GivenKeys& given);

}  // namespace burnscape
