#include "formats/mesh/names.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "base/text.hpp"
#include "text/fold.hpp"
#include "text/spelling.hpp"

namespace wend::formats {
namespace {

using Words = std::vector<std::string>;

// Each list has a space on both sides of every word.

/// These say no more than that a thing is a marker. Blender adds its mesh's name to an OBJ group's.
constexpr std::string_view fillers =
    " player level info marker point spot pos position location trigger volume line cube plane "
    "sphere icosphere cylinder cone circle torus mesh col colonly noimp ";
/// These tell one marker from another of its kind.
constexpr std::string_view sides =
    " north south east west left right upper lower main alt secret zone area ";
constexpr std::string_view decorations =
    " light lights lamp camera cam sign arrow label text decal icon sound audio music sfx fx vfx "
    "particles glow ";
/// A name that ends in one of these is a part of the building, whatever it is near: `Door_Frame`.
constexpr std::string_view building =
    " frame frames room hall floor ceiling shaft post house arch pillar lintel way hole ";

bool is_in(std::string_view list, std::string_view word) {
  return list.find(cat(" ", word, " ")) != std::string_view::npos;
}

bool any_in(std::string_view list, const Words& words) {
  return std::any_of(words.begin(), words.end(),
                     [&](const std::string& word) { return is_in(list, word); });
}

Words words_of(std::string_view name) {
  const auto is_capital = [&](std::size_t i) { return name[i] >= 'A' && name[i] <= 'Z'; };
  const auto is_small = [&](std::size_t i) {
    return i < name.size() &&
           ((name[i] >= 'a' && name[i] <= 'z') || static_cast<unsigned char>(name[i]) > 127);
  };
  Words words;
  bool within = false;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const bool is_letter = is_capital(i) || is_small(i);
    if (is_letter && (!within || (is_capital(i) && (is_small(i - 1) || is_small(i + 1)))))
      words.emplace_back();
    if (is_letter) words.back() += is_capital(i) ? static_cast<char>(name[i] - 'A' + 'a') : name[i];
    within = is_letter;
  }
  return words;
}

std::optional<Marker> marker_named(std::string_view word) {
  if (is_in(" start playerstart startpoint ", word)) return Marker{Role::start};
  if (is_in(" exit levelexit exitpoint ", word)) return Marker{Role::exit};
  if (word == "item") return Marker{Role::item};
  if (is_in(" spawn playerspawn spawnpoint ", word))
    return Marker{Role::start, Marker::Grade::usual};
  if (is_in(" goal finish finishline levelend endlevel ", word))
    return Marker{Role::exit, Marker::Grade::usual};
  return {};
}

std::optional<Role> likeness_of(const Words& words, const Words& core, bool has_shape) {
  const std::string sole = core.size() == 1 ? core[0] : "";
  if (any_in(" exit goal finish ", words) ||
      is_in(" end ending endpoint win victory objective flag escape ", sole)) {
    return Role::exit;
  }
  if (any_in(" item pickup collectible collectable coin gem treasure ", words)) return Role::item;
  if (words == Words{"player"} || (!has_shape && any_in(" start spawn ", words)))
    return Role::start;
  if (sole.size() < 3) return {};
  for (const auto& [word, role] : {std::pair<std::string, Role>("exit", Role::exit),
                                   {"goal", Role::exit},
                                   {"finish", Role::exit},
                                   {"start", Role::start},
                                   {"item", Role::item}}) {
    // "Exi" is a typo for "Exit", and "Fin" is only a part of "Finish".
    if (sole.size() + 1 >= word.size() && !did_you_mean(sole, {&word, 1}).empty()) return role;
  }
  return {};
}

}  // namespace

bool is_decoration(std::string_view name) { return any_in(decorations, words_of(name)); }

bool is_switch(std::string_view name) { return any_in(" switch lever button ", words_of(name)); }

bool is_building(std::string_view name) { return any_in(building, words_of(name)); }

std::optional<Marker> marker_in(std::string_view name, bool has_shape) {
  const Words words = words_of(name);
  if (any_in(decorations, words)) return {};
  Words core = words;
  std::erase_if(core, [&](const std::string& word) {
    return is_in(fillers, word) || (!has_shape && (word.size() == 1 || is_in(sides, word)));
  });
  if (core.size() == 1) {
    const bool ends_level = core[0] == "end" && any_in(" level ", words);
    if (const auto marker = marker_named(ends_level ? "levelend" : core[0])) return marker;
  }
  if (!has_shape && !words.empty() && is_in(" start exit item ", words[0])) {
    const std::string_view rest = trim(name).substr(words[0].size());
    if (rest.find_first_of(" ._-:") == 0)
      return Marker{marker_named(words[0])->role, Marker::Grade::worded};
  }
  if (const std::optional<Role> role = likeness_of(words, core, has_shape))
    return Marker{*role, Marker::Grade::alike};
  return {};
}

std::optional<Look> look_of(std::string_view name) {
  Words words = words_of(name);
  std::erase_if(words, [](const std::string& word) {
    return word.size() == 1 || is_in(" col colonly cube mesh left right top ", word);
  });
  if (words.empty() || is_in(building, words.back()) || is_in(decorations, words.back())) return {};
  constexpr std::array<std::pair<std::string_view, Look>, 8> looks = {{
      {" door doors gate gates hatch trapdoor portcullis shutter forcefield drawbridge locked ",
       Look::door},
      {" teleport teleports teleporter teleporters portal portals warp jumppad springboard "
       "trampoline launcher booster zipline ",
       Look::teleport},
      {" moving mover movingplatform elevator elevators lift lifts ferry ", Look::platform},
      {" ladder ladders climbable rope ", Look::ladder},
      {" key keys keycard ", Look::key},
      {" lava water acid spikes hazard kill killzone killplane death damage ", Look::hazard},
      {" breakable destructible pushable movable crumbling ", Look::loose},
      {" trigger triggers sensor checkpoint ", Look::trigger},
  }};
  for (const auto& [list, look] : looks) {
    if (any_in(list, words)) return look;
  }
  if (any_in(" jump bounce launch ", words) && any_in(" pad ", words)) return Look::teleport;
  return {};
}

Import import_of(std::string_view name) {
  std::string text = lower(name);
  text.erase(text.find_last_not_of(" ._0123456789") + 1);
  if (text.ends_with("_col")) return Import::perhaps;
  for (const auto& [suffix, import] :
       {std::pair<std::string_view, Import>("noimp", Import::dropped),
        {"col", Import::solid},
        {"colonly", Import::solid},
        {"convcol", Import::convex},
        {"convcolonly", Import::convex},
        {"rigid", Import::loose},
        {"vehicle", Import::loose},
        {"navmesh", Import::air},
        {"occonly", Import::air}}) {
    for (const char* mark : {"-", "_", "$"}) {
      if (text.ends_with(cat(mark, suffix))) return import;
    }
  }
  return Import::plain;
}

std::optional<std::string_view> hulled_by(std::string_view name) {
  if (!is_in(" ucx_ ubx_ ucp_ usp_ ", lower(name.substr(0, 4)))) return {};
  return name.substr(4);
}

}  // namespace wend::formats
