#include "io/landscape/band_names.hpp"

#include <set>

namespace burnscape {
namespace {

/// Words holds a band's name in two forms: as separate words, and as all its letters run together.
class Words {
 public:
  explicit Words(std::string_view name) {
    std::string text = lower_case(name.substr(0, 200));
    // LANDFIRE shortens FBFM40 and FBFM13 to F40 and F13.
    for (const char* fuel : {"f40", "f13"}) {
      const std::size_t at = text.find(fuel);
      if (at != std::string::npos && (at == 0 || !is_letter(text[at - 1]))) text.replace(at, 3, "fbfm");
    }
    std::ranges::replace_if(text, [](char letter) { return !is_letter(letter); }, ' ');
    std::istringstream stream(text);
    for (std::string word; stream >> word; letters_ += word) words_.insert(word);
  }

  [[nodiscard]] bool has_word(std::initializer_list<const char*> words) const {
    return std::ranges::any_of(words, [&](const char* word) { return words_.contains(word); });
  }
  [[nodiscard]] bool has_part(std::initializer_list<const char*> parts) const {
    return std::ranges::any_of(parts,
                               [&](const char* part) { return letters_.find(part) != std::string::npos; });
  }
  /// Returns whether the name is empty, or one that a program makes up, such as Band_3.
  [[nodiscard]] bool is_generic() const {
    return letters_.empty() || letters_ == "b" || letters_ == "band" || letters_ == "layer";
  }
  /// Returns whether the name is of a product that comes with landscapes, and that no model here reads.
  [[nodiscard]] bool is_other_product() const {
    return has_word({"evt", "evc", "evh", "fvt", "fvc", "fvh", "fdist", "dist", "fccs", "cffdrs", "bps"}) ||
           has_part({"duff", "woody", "moisture", "load", "landcover", "vegetationtype"});
  }

  friend bool operator==(const Words&, const Words&) = default;

 private:
  static bool is_letter(char letter) { return letter >= 'a' && letter <= 'z'; }

  std::set<std::string> words_;
  std::string letters_;
};

/// Returns whether the bands' names differ only in a number, as when R names them after their file.
bool share_one_name(std::span<const InputBand> stack) {
  return stack.size() > 4 && std::ranges::all_of(stack, [&](const InputBand& band) {
           return Words(band.name()) == Words(stack.front().name());
         });
}

/// Returns whether a stack has a usual number of bands, and no band's name contradicts its position.
bool is_in_standard_order(std::span<const InputBand> stack) {
  if (stack.size() != 1 && stack.size() != 5 && stack.size() < 7) return false;
  for (std::size_t index = 0; index < std::min(stack.size(), layer_count); ++index) {
    const std::optional<Layer> named = layer_named(stack[index].name());
    if (named && named != static_cast<Layer>(index) && !share_one_name(stack)) return false;
    if (&stack[index].dataset() != &stack.front().dataset()) return false;
  }
  return true;
}

PerLayer<const InputBand*> assign_by_place(std::span<const InputBand> stack) {
  PerLayer<const InputBand*> bands{};
  // In a file of seven bands, the last two are duff and woody debris.
  const std::size_t count = stack.size() == 7 ? 5 : std::min(stack.size(), layer_count);
  for (std::size_t index = 0; index < count; ++index)
    if (!Words(stack[index].name()).is_other_product()) bands[index] = &stack[index];
  return bands;
}

/// Warns of bands that are left out, and of bands that are used although their names are not understood.
void warn_of_names(std::span<const InputBand> stack, const PerLayer<const InputBand*>& bands, bool by_place,
                   const LandscapeSettings& settings, Observer& observer) {
  for (const InputBand& band : stack) {
    const std::optional<Layer> named = layer_named(band.name());
    const bool is_used = std::ranges::count(bands, &band) > 0;
    const Words words(band.name());
    if (words.is_other_product() || (named && (is_used || settings.layers(*named)))) continue;
    if (!is_used && (named || !by_place))
      observer.warn(band.label() + " is not used; to use it, name it as a layer's `layer`");
    if (is_used && !words.is_generic() && stack.size() > 1)
      observer.warn(fmt::format("{} has a name that is not understood, and is taken by its place for {}",
                                band.label(), layer_names[&band - stack.data()]));
  }
}

[[noreturn]] void refuse_choice(Layer layer, std::span<const InputBand> bands, const std::string& fault) {
  throw FileError(bands.front().file(),
                  "{}; choose among {}, as in `{}: {{file: FILE, layer: NAME or NUMBER}}`", fault,
                  list_of(bands), name_of(layer));
}

}  // namespace

std::optional<Layer> layer_named(std::string_view name) {
  const Words words(name);
  if (words.is_other_product()) return std::nullopt;
  const bool is_canopy = words.has_part({"canopy", "crown", "stand", "tree"});
  if (words.has_word({"cbd"}) || words.has_part({"bulk"})) return Layer::bulk_density;
  if (words.has_word({"cbh"}) || words.has_part({"baseheight", "canopybase", "crownbase"}))
    return Layer::base_height;
  if (words.has_word({"chm"}) || (is_canopy && (words.has_part({"height"}) || words.has_word({"ht"}))))
    return Layer::height;
  if (words.has_part({"cover"})) return Layer::cover;
  if (words.has_part({"fbfm", "fuel"})) return Layer::fuel;
  if (words.has_word({"slp", "slpd", "slpp"}) || words.has_part({"slope"})) return Layer::slope;
  if (words.has_word({"asp"}) || words.has_part({"aspect"})) return Layer::aspect;
  if (words.has_word({"dem", "dtm"}) || words.has_part({"elev", "altitude"})) return Layer::elevation;
  // A code of two letters could also stand for a country or a project, so those are tried last.
  for (const auto& [code, layer] :
       {std::pair("ch", Layer::height), {"cc", Layer::cover}, {"fm", Layer::fuel}}) {
    if (words.has_word({code})) return layer;
  }
  return std::nullopt;
}

std::optional<LayerUnit> slope_unit_named(std::string_view name) {
  const Words words(name);
  if (words.has_word({"slpp", "pct"}) || words.has_part({"percent"}))
    return LayerUnit{1, Encoding::slope_percent};
  return words.has_word({"slpd"}) || words.has_part({"deg"}) ? std::optional(LayerUnit{}) : std::nullopt;
}

PerLayer<const InputBand*> assign_bands(std::span<const InputBand> stack, const LandscapeSettings& settings,
                                        Observer& observer) {
  const bool by_place = is_in_standard_order(stack);
  PerLayer<const InputBand*> bands = by_place ? assign_by_place(stack) : PerLayer<const InputBand*>{};
  for (const InputBand& band : by_place ? stack.first(0) : stack) {
    const std::optional<Layer> layer = layer_named(band.name());
    if (!layer || settings.layers(*layer)) continue;
    // Slope bands in degrees and in percent are equivalent, but two sets of fuel models are not.
    if (bands(*layer) != nullptr && layer != Layer::slope)
      refuse_choice(*layer, stack, fmt::format(" has several bands of {}", name_of(*layer)));
    if (bands(*layer) == nullptr) bands(*layer) = &band;
  }
  const auto names_a_layer = [](const InputBand& band) { return layer_named(band.name()).has_value(); };
  if (!by_place && std::ranges::none_of(stack, names_a_layer))
    throw FileError(
        stack.front().file(),
        " has {} bands whose names do not say what they hold, and a landscape in the usual order has 5, 7, "
        "or 8 or more; give its layers one by one, as in `fuel: {{file: FILE, layer: 2}}`",
        stack.size());
  if (!share_one_name(stack)) warn_of_names(stack, bands, by_place, settings, observer);
  for (const Layer layer : all_layers)
    if (settings.layers(layer)) bands(layer) = nullptr;
  return bands;
}

InputBand band_for(Layer layer, const InputFile& file, Observer& observer) {
  const std::vector<InputBand> bands = chosen_bands_of(file);
  if (bands.size() == 1) {
    if (const std::optional<Layer> named = layer_named(bands.front().name()); named && named != layer)
      observer.warn(fmt::format("{} is named as {} ({}), and is read as {}, as the case says",
                                bands.front().label(), name_of(*named), bands.front().name(),
                                name_of(layer)));
    return bands.front();
  }
  const auto holds_layer = [&](const InputBand& band) { return layer_named(band.name()) == layer; };
  if (std::ranges::count_if(bands, holds_layer) != 1)
    refuse_choice(
        layer, bands,
        fmt::format(" has {} bands, and not one alone is named as {}", bands.size(), name_of(layer)));
  return *std::ranges::find_if(bands, holds_layer);
}

}  // namespace burnscape
