#pragma once

#include <string>

#include "base/text.hpp"
#include <wend/level/level.hpp>

// What the reports in text have in common.
namespace wend::report {

class Lines {
 public:
  template <class... Parts>
  void add(const Parts&... parts) {
    text += printable(cat(parts...));
    text += '\n';
  }

  std::string text;
};

inline std::string where_is(const Thing& thing, const About& about) {
  const std::string at = position_text(thing.at, about.dimensions);
  const std::string in = about.maps.size() > 1 && !thing.map.empty() ? " in " + thing.map : "";
  return thing.label.ends_with(at) ? in : cat(" at ", at, in);
}

inline std::string title_of(const About& about) {
  return cat(about.file, ": ", about.name,
             about.maps.size() > 1 ? cat(" (", about.maps.size(), " maps)") : "");
}

}  // namespace wend::report
