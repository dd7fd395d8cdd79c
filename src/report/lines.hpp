#pragma once

#include <algorithm>
#include <array>
#include <string>

#include "base/text.hpp"
#include "level/positions.hpp"
#include "report/report.hpp"
#include "text/unicode.hpp"

// What the reports in text have in common.
namespace wend::report {

/// Words that a terminal may show in colour. Blue is good, so that nothing rests on green.
struct Tinted {
  enum Tint : std::uint8_t { good, bad, doubtful };

  Tint tint;
  std::string words;
};

class Lines {
 public:
  template <class... Parts>
  void add(const Parts&... parts) {
    (put(parts), ...);
    text += '\n';
  }

  Colour colour = Colour::off;
  std::string text = {};

 private:
  template <class Part>
  void put(const Part& part) {
    text += printable(cat(part));
  }
  void put(const Tinted& part) {
    constexpr std::array codes = {"\x1b[1;94m", "\x1b[1;31m", "\x1b[1;33m"};
    if (colour == Colour::on) text += codes[part.tint];
    put(part.words);
    if (colour == Colour::on) text += "\x1b[0m";
  }
};

inline std::string right_aligned(std::size_t number, std::size_t width) {
  const std::string digits = cat(number);
  return std::string(width - std::min(width, digits.size()), ' ') + digits;
}

/// "7 cells reached, 1 of 1 item".
[[nodiscard]] std::string coverage_text(const Checked& checked);

/// "relaxed pass, replayed plan, exact search over 12 of 40 variables".
[[nodiscard]] std::string tiers_text(const Tiers& tiers);

inline std::string where_is(const Thing& thing, const About& about) {
  if (!thing.has_position)
    return about.maps.size() > 1 && !thing.map.empty() ? " in " + thing.map : "";
  const std::string at = position_text(thing.at, about.dimensions);
  const std::string in = about.maps.size() > 1 && !thing.map.empty() ? " in " + thing.map : "";
  return thing.label.ends_with(at) ? in : cat(" at ", at, in);
}

/// Whether a finding is about the rules, and so belongs to its level only for want of a better
/// home.
inline bool is_about_rules(const Finding& finding) { return finding.rule == "unused-rule"; }

/// Whether a finding is about nothing that has a position.
inline bool is_placeless(const Finding& finding) {
  return is_about_rules(finding) || finding.rule == "missing-map" || finding.rule == "no-exit";
}

inline std::string where_is(const Finding& finding, const About& about) {
  return is_placeless(finding) ? "" : where_is(finding.about, about);
}

inline Location source_of(const Thing& thing, const About& about) {
  return thing.source.file.empty() ? Location{about.file} : thing.source;
}

inline std::string title_of(const About& about) {
  return cat(about.file, ": ", about.name,
             about.maps.size() > 1 ? cat(" (", about.maps.size(), " maps)") : "");
}

}  // namespace wend::report
