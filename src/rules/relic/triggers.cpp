#include <cmath>

#include "base/text.hpp"
#include <wend/base/limits.hpp>
#include <wend/rules/relic/relic.hpp>

namespace wend::relic {

Trigger parse_trigger(std::string_view text, Location source) {
  constexpr double default_radius = 900;
  const std::string lowered = lower(text);
  std::vector<std::string> words;
  for (const std::string_view word : split(lowered, " \t")) words.emplace_back(word);
  Trigger trigger = {.name = std::string(trim(text)), .source = std::move(source)};
  if (words.size() < 2) return trigger;

  const std::string verb = words.front();
  words.erase(words.begin());
  if (verb == "reach" || verb == "travel") {
    const std::optional<double> radius =
        words.size() > 1 ? parse_number(words.back()) : std::nullopt;
    if (radius && (*radius <= 0 || *radius > limits::coordinate)) return trigger;
    if (radius) words.pop_back();
    trigger.kind = Trigger::Kind::reach;
    trigger.amount = radius.value_or(default_radius);
    trigger.name = join(words, "_");
    if (trigger.name.ends_with('s') && !trigger.name.ends_with("ss")) trigger.name.pop_back();
  } else if (verb == "signal") {
    trigger.kind = Trigger::Kind::signal;
    trigger.name = join(words, "_");
  } else if (const std::optional<double> count = parse_number(verb);
             count && *count >= 0 && *count == std::floor(*count) && words.size() == 1) {
    const bool minutes = words[0] == "minutes" || words[0] == "minute";
    if (!minutes && words[0] != "seconds" && words[0] != "second") return trigger;
    trigger.kind = Trigger::Kind::timer;
    trigger.amount = *count * (minutes ? 60 : 1);
  }
  return trigger;
}

}  // namespace wend::relic
