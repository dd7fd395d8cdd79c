// The legs for what wend does not model: doubt sources, scripts and the other skills.

#include <algorithm>
#include <bit>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "rules/doom/derive/web_builder.hpp"

namespace wend::doom {
namespace {

/// "skills 1 and 2".
std::string name_of(Skills skills) {
  std::vector<std::string> numbers;
  for (unsigned skill = 0; skill < 5; ++skill) {
    if ((skills >> skill & 1) != 0) numbers.push_back(cat(skill + 1));
  }
  const std::string last = numbers.back();
  numbers.pop_back();
  return numbers.empty() ? cat("skill ", last) : cat("skills ", join(numbers, ", "), " and ", last);
}

/// What sets some skills apart from the one that is judged, as the text of their doubt.
std::string differences_on(const NavGraph& graph, Skills skills) {
  constexpr std::size_t most_named = 3;
  const auto is_boss = [&](const PlacedThing& thing) {
    return ranges::any_of(graph.sector_states.mechanisms(), [&](const Mechanism& mechanism) {
      return mechanism.boss && mechanism.boss->type == thing.type;
    });
  };
  std::vector<std::string> lacking;
  for (const PlacedThing& thing : graph.map_data.things()) {
    const bool matters = graph.sector_states.holding(thing.key) ||
                         thing.role == ThingRole::landing || is_boss(thing);
    if (matters && (thing.skills & skills) == 0 && lacking.size() < most_named)
      lacking.push_back(thing_for(graph.map_data, thing).label);
  }
  const bool is_one = std::has_single_bit(skills);
  if (!lacking.empty()) return cat(is_one ? "lacks " : "lack ", join(lacking, " and "));
  return cat(is_one ? "has" : "have", " other keys, obstacles or teleport landings");
}

}  // namespace

NodeId WebBuilder::anywhere(ThingId because) {
  if (anywhere_) return anywhere_;
  anywhere_ = add_node({}, false, {});
  for (const NodeId island : islands_)
    add_leg({.from = anywhere_, .to = island, .how = Move::warp, .sure = false}, {});
  add_leg({.from = anywhere_, .to = unseen_exit(because), .sure = false}, {});
  return anywhere_;
}

NodeId WebBuilder::unseen_exit(ThingId near) {
  if (!unseen_exit_)
    unseen_exit_ = web_.add(Thing{"exit", "an exit", map_data_.map().source, web_[near].at});
  return exit_at(unseen_exit_);
}

DoubtId WebBuilder::doubt_of(ThingId thing, std::string text, Doubt::Kind kind) {
  const auto [entry, fresh] = doubts_.try_emplace(thing);
  if (fresh) entry->second = web_.add(Doubt{thing, std::move(text), {}, kind});
  return entry->second;
}

DoubtId WebBuilder::doubt_of(const GuardedLink& guarded) {
  const Link& link = graph_[guarded.link];
  if (link.pinched) {
    return doubt_of(labels_.of_move(link, {}),
                    "leads between two corners that are too close for the body, though a run "
                    "may carry it through",
                    Doubt::Kind::beyond);
  }
  if (guarded.sure || !link.sure) return link.doubt;
  return graph_.conditions.doubt_about(link.condition);
}

void WebBuilder::add_beginnings() {
  const std::vector<ActionId> opening = script_actions_.opening();
  const std::span<const DoubtSource> sources = sector_states_.doubt_sources();
  const auto killer = ranges::find_if(sources, &DoubtSource::kills_unaided);
  const DoubtId death = killer == sources.end() ? DoubtId() : DoubtId(killer - sources.begin());
  if ((!sector_states_.skill() && opening.empty() && !death) || !graph_.start) return;
  const NodeId first = web_.start();
  web_.set_start(add_node({}, false, *graph_.start));
  add_leg_and_outrun(
      {.from = web_.start(), .to = first, .forces = opening, .how = Move::begin, .doubt = death},
      {});
  if (!sector_states_.skill()) return;
  for (const Skills skills : sector_states_.other_skills()) {
    const auto value = static_cast<std::uint8_t>(std::countr_zero(skills));
    const ThingId thing = web_.add(
        Thing{cat("skill ", value + 1), name_of(skills), map_data_.map().source, web_[first].at});
    std::vector<ActionId> forces = opening;
    forces.push_back(web_.add(
        Action{.effect = {{sector_states_.skill(), value}}, .thing = thing, .verb = "choose"}));
    add_leg({.from = web_.start(),
             .to = first,
             .forces = std::move(forces),
             .thing = thing,
             .how = Move::begin,
             .doubt = doubt_of(thing, differences_on(graph_, skills), Doubt::Kind::variant)},
            {});
  }
}

void WebBuilder::add_doubt_source(DoubtId doubt) {
  const DoubtSource& doubt_source = sector_states_.doubt_sources()[doubt.index()];
  const ThingId thing = web_[doubt].thing;
  std::set<NodeId> exits;
  if (doubt_source.ends_level) exits.insert(unseen_exit(thing));
  for (const LineId line : doubt_source.exits) {
    exits.insert(sector_states_.mechanism_of(line) != nullptr ? exit_at(labels_.of_line(line))
                                                              : unseen_exit(thing));
  }
  Keys keys = doubt_source.keys;
  for (std::uint32_t i = 0; i < graph_.targets.size() && !doubt_source.pickups.empty(); ++i) {
    const Target& target = graph_.targets[i];
    if (target.kind != Target::Kind::pickup || !web_.start() ||
        !ranges::binary_search(doubt_source.pickups, target.index))
      continue;
    if (!doubt_source.is_scripted) keys |= map_data_.things()[target.index].key;
    const NodeId touch_node = add_node({}, false, target.at);
    add_leg({.from = web_.start(), .to = touch_node, .thing = thing, .doubt = doubt}, {});
    add_leg({.from = touch_node, .to = web_.start()}, {});
    touched_at_[i].insert(touch_node);
  }
  std::vector<ActionId> gifts;
  for (Keys key = 1; key < 64; key *= 2) {
    if (const VarId held = sector_states_.holding(keys & key))
      gifts.push_back(web_.add(Action{.effect = {{held}}, .thing = thing, .verb = "get a key by"}));
  }
  for (const NodeId island : islands_) {
    for (const NodeId exit : exits)
      add_leg({.from = island, .to = exit, .thing = thing, .doubt = doubt}, {});
    if (!gifts.empty())
      add_leg({.from = island, .to = island, .forces = gifts, .thing = thing, .doubt = doubt}, {});
  }
}

void WebBuilder::doubt_everything(std::string subject, std::string label, std::string text) {
  const ThingId why = web_.add(Thing{std::move(subject), std::move(label), map_data_.map().source});
  const DoubtId doubt = doubt_of(why, std::move(text));
  for (const NodeId island : islands_)
    add_leg({.from = island, .to = anywhere(why), .thing = why, .doubt = doubt}, {});
}

NodeId WebBuilder::any_item_node() {
  if (!any_item_node_) {
    any_item_node_ = add_node({}, false, {});
    add_leg({.from = anywhere_, .to = any_item_node_, .sure = false}, {});
    add_leg({.from = any_item_node_, .to = anywhere_, .sure = false}, {});
  }
  return any_item_node_;
}

}  // namespace wend::doom
