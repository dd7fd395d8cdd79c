#pragma once

#include <string>
#include <vector>

#include <wend/level/web.hpp>

namespace wend {

/// Crosses a leg, or does an action by choice. With neither, play begins again from the start.
struct Step {
  LegId leg;
  ActionId action;
};

/// A step worth telling a person about.
struct Event {
  /// "take key red".
  std::string text;
  /// Empty where the step is about no one thing.
  ThingId thing;
};

/// A way through a web from its start.
struct Plan {
  /// Every leg and chosen action, without gaps: what a body follows.
  std::vector<Step> steps;
  /// The same way as a person would tell it.
  std::vector<Event> events;
};

}  // namespace wend
