// bank.json. docs/banks.md gives its fields.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "earshot/slicer.hpp"
#include "performance/instruments/folder_layout.hpp"

namespace earshot {
namespace {

using Json = nlohmann::ordered_json;

constexpr int manifest_version = 1;
constexpr std::size_t most_instruments = 1024, most_takes = 64;

/// An error in a manifest that is valid JSON.
struct Fault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

Seconds duration_of(const Json& object, const char* field, double usual, double most) {
  const Json value = object.value(field, Json(usual));
  if (!value.is_number() || value < 0 || value > most)
    throw Fault{fmt::format("{} must be a number from 0 to {}", field, most)};
  return Seconds{value.get<double>() / 1000};
}

void expect_fields(const Json& object, std::initializer_list<std::string_view> known) {
  if (!object.is_object()) throw Fault{"it must be an object, in { }"};
  for (const auto& [field, value] : object.items()) {
    if (std::ranges::count(known, field) == 0)
      throw Fault{fmt::format("\"{}\" is not one of {}", field,
                              fmt::join(known.begin(), known.end(), ", "))};
  }
}

int key_of(const std::string& name) {
  for (int key = 0; key < 128; ++key) {
    if (name == key_name(key) || name == std::to_string(key)) return key;
  }
  throw Fault{fmt::format("\"{}\" is not a key, such as C4, F#2, Bb5 or 60", name)};
}

FolderLayout::Voice read_voice(const Json& entry, FolderLayout& layout) {
  expect_fields(entry,
                {"name", "plays", "plucked", "release_ms", "loop_end_ms", "crossfade_ms", "notes"});
  FolderLayout::Voice voice{.plucked = entry.value("plucked", false)};
  std::optional<FolderLayout::Loop> loop;
  if (entry.contains("loop_end_ms")) {
    loop = {duration_of(entry, "loop_end_ms", 0, 60'000),
            duration_of(entry, "crossfade_ms", 150, 1000)};
  }
  const Seconds release = duration_of(entry, "release_ms", 150, 10'000);
  for (const auto& [name, value] : entry.at("notes").items()) {
    const auto files = value.is_string() ? std::vector{value.get<std::string>()}
                                         : value.get<std::vector<std::string>>();
    if (files.empty() || files.size() > most_takes)
      throw Fault{fmt::format("{} must have from 1 to {} files", name, most_takes)};
    layout.add(voice, key_of(name), files, release, loop);
  }
  return voice;
}

/// Later instruments win, and any that is named by number wins over "melodic" and "drums".
void assign(const Json& plays, const std::shared_ptr<const FolderLayout::Voice>& voice,
            FolderLayout& layout, std::array<bool, last_instrument + 1>& named) {
  if (plays == "melodic" || plays == "drums") {
    const Instrument first = plays == "drums" ? first_drum_kit : 0;
    for (Instrument each = first; each < first + first_drum_kit; ++each) {
      if (!named[each]) layout.voices[each] = voice;
    }
    return;
  }
  const auto is_instrument = [](const Json& each) {
    return each.is_number_integer() && each >= 0 && each <= last_instrument;
  };
  if (!plays.is_array() || !std::ranges::all_of(plays, is_instrument))
    throw Fault{R"(plays must be "melodic", "drums" or a list of numbers from 0 to 255)"};
  for (const Instrument each : plays) {
    layout.voices[each] = voice;
    named[each] = true;
  }
}

Json parse(std::string_view text) {
  // Copying or printing a value recurses, and the parser's time grows with the square of a list.
  constexpr int deepest = 8;
  constexpr std::size_t most_items = 4 * most_instruments;
  std::array<std::size_t, deepest + 2> items{};
  std::size_t objects = 0;
  return Json::parse(text, [&](int depth, Json::parse_event_t event, Json& /*value*/) {
    using Event = Json::parse_event_t;
    if (depth > deepest) throw Fault{"it is nested too deeply"};
    if (event == Event::object_start || event == Event::array_start) items[depth + 1] = 0;
    if (event == Event::object_start) ++objects;
    if (++items[depth] > most_items || objects > most_items)
      throw Fault{fmt::format("it holds far more than {} instruments could", most_instruments)};
    return true;
  });
}

}  // namespace

Result<FolderLayout> read_manifest(std::string_view text) {
  std::string place;
  const auto refuse = [&](std::string_view cause) {
    return fail(Errc::bad_bank, fmt::format("{}: {}{}", manifest_name, place, cause));
  };
  try {
    const Json manifest = parse(text);
    if (!manifest.at("version").is_number())
      return refuse("version must be a number, with no quotes");
    if (manifest.at("version") != manifest_version)
      return refuse("its version is not 1; a newer Earshot may read it");
    expect_fields(manifest, {"version", "instruments"});
    const Json& instruments = manifest.at("instruments");
    if (!instruments.is_array() || instruments.size() > most_instruments)
      return refuse(fmt::format("instruments must be a list of at most {}", most_instruments));

    FolderLayout layout{.lists_its_files = true};
    std::array<bool, last_instrument + 1> named{};
    for (std::size_t index = 0; index < instruments.size(); ++index) {
      place = fmt::format("instrument {}: ", index + 1);
      const auto voice =
          std::make_shared<const FolderLayout::Voice>(read_voice(instruments[index], layout));
      assign(instruments[index].value("plays", Json("melodic")), voice, layout, named);
    }
    return layout;
  } catch (const Fault& fault) {
    return refuse(fault.what());
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    return refuse(message.substr(message.find("] ") + 2, 300));
  }
}

Result<std::string> add_to_manifest(std::string_view manifest, const SlicedInstrument& instrument) {
  if (!manifest.empty()) {
    if (const auto read = read_manifest(manifest); !read) return fail(read.error());
  }
  const bool continuous = instrument.preset == SlicePreset::continuous;
  const bool drums = instrument.preset == SlicePreset::drums;
  Json entry{{"name", instrument.name},
             {"plays", !instrument.instruments.empty() ? Json(instrument.instruments)
                                                       : Json(drums ? "drums" : "melodic")},
             {"plucked", !continuous},
             {"release_ms", continuous ? 150
                            : drums    ? 1000
                                       : 300}};
  if (continuous) entry["loop_end_ms"] = 4800;  // Before the template lets go of the note.
  entry["notes"] = Json::object();
  for (const auto& [key, file] : instrument.files) entry["notes"][key_name(key)] = file;

  Json bank = manifest.empty() ? Json{{"version", manifest_version}, {"instruments", Json::array()}}
                               : parse(manifest);
  auto& entries = bank["instruments"].get_ref<Json::array_t&>();
  const auto is_replaced = [&](const Json& each) {
    return each.value("name", Json{}) == instrument.name;
  };
  const auto before = std::ranges::find_if(entries, is_replaced);
  if (before != entries.end() && instrument.instruments.empty() &&
      before->value("plays", Json{}).is_array())
    entry["plays"] = before->at("plays");
  std::erase_if(entries, is_replaced);
  entries.push_back(std::move(entry));
  const std::string text = bank.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
  return read_manifest(text).map([&](const FolderLayout& /*layout*/) { return text; });
}

}  // namespace earshot
