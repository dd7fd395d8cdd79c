#include <algorithm>

#include "base/text.hpp"
#include "rules/relic/site.hpp"

namespace wend::relic {
namespace {

/// How near to a barrier the traveller must come to work on it.
constexpr double arms_length_in_margins = 3;

std::string signal_name(std::string_view key, std::string_view event) {
  std::string name = lower(cat(key, "_", event));
  std::replace(name.begin(), name.end(), ' ', '_');
  return name;
}

class Wiring {
 public:
  explicit Wiring(Site& site) : site_(site), relic_(site.relic) {}

  void run() {
    for (const Barrier& barrier : relic_.barriers) add_flag(barrier.key + " is open");
    for (const Contents& contents : relic_.contents) add_flag(contents.key + " is taken");
    taken_ = add_flag(relic_.key + " is taken");
    for (std::size_t i = 0; i < relic_.barriers.size(); ++i) wire_barrier(i);
    for (std::size_t i = 0; i < relic_.contents.size(); ++i) wire_contents(i);
  }

 private:
  std::uint32_t add_flag(std::string name) {
    site_.flags.push_back({std::move(name)});
    return static_cast<std::uint32_t>(site_.flags.size() - 1);
  }

  void wire_barrier(std::size_t i) {
    const Barrier& barrier = relic_.barriers[i];
    const ThingId thing = site_.barrier_thing(i);
    if (barrier.opens) site_.flags[i].causes = causes_of(*barrier.opens, thing);
    std::vector<std::string> means;
    for (const std::string& tool : barrier.clear_with) {
      const std::string lowered = lower(tool);
      const std::vector<std::string_view> words = split(lowered, " \t");
      if (!words.empty() && (words[0] == "beam" || words[0] == "tether" || words[0] == "check")) {
        means.push_back(lowered);
      } else {
        site_.report("relic-structure", thing, barrier.clear_source,
                     cat(in_quotes(tool), " does not clear a barrier; beam, tether and check do"));
      }
    }
    if (means.empty()) return;
    const double reach =
        std::max(arms_length_in_margins * site_.graph().options.margin, barrier.sphere.radius / 20);
    site_.flags[i].causes.push_back(
        {.zone = volume::Sphere{barrier.sphere.centre, barrier.sphere.radius + reach},
         .verb = "clear",
         .thing = thing,
         .assumes = cat("the player can clear ", barrier.key, " with ", join(means, " or ")),
         .chosen = true});
  }

  void wire_contents(std::size_t i) {
    const Contents& contents = relic_.contents[i];
    const ThingId thing = site_.contents_thing(i);
    Cause take = {.verb = "take", .thing = thing, .chosen = true};
    if (contents.starts) {
      take.after = add_flag(contents.key + " has appeared");
      site_.flags.back().causes = causes_of(*contents.starts, thing);
    }
    const auto point = std::find_if(relic_.points.begin(), relic_.points.end(),
                                    [&](const Point& other) { return other.key == contents.key; });
    if (point != relic_.points.end()) {
      take.node = site_.node_of(*point);
      if (has_role(*point, "relic_piece") && !contents.item.empty())
        site_.flags[taken_].causes.push_back(take);
    } else {
      const volume::Graph& graph = site_.graph();
      const double margin = graph.options.margin;
      take.zone = {graph.space->nearest_inside(contents.at, margin).value_or(contents.at), margin};
    }
    site_.flags[relic_.barriers.size() + i].causes.push_back(std::move(take));
  }

  std::vector<Cause> causes_of(const Trigger& trigger, ThingId owner) {
    const std::string& label = site_.things[owner.index()].label;
    std::vector<Cause> causes;
    std::string dead = cat(in_quotes(trigger.name), " is not reach, signal or a time");
    if (trigger.kind == Trigger::Kind::timer) {
      causes.push_back({.verb = cat("wait until ", trigger.amount, " seconds are up for"),
                        .thing = owner,
                        .seconds = trigger.amount});
    } else if (trigger.kind == Trigger::Kind::signal) {
      causes = causes_of_signal(trigger.name, owner);
    } else if (trigger.kind == Trigger::Kind::reach) {
      for (std::size_t i = 0; i < relic_.points.size(); ++i) {
        if (!has_role(relic_.points[i], trigger.name)) continue;
        causes.push_back({.zone = volume::Sphere{relic_.points[i].at, trigger.amount},
                          .verb = cat("come within ", trigger.amount, " of"),
                          .thing = Site::point_thing(i)});
      }
      dead = cat("no point has the role ", in_quotes(trigger.name));
      const auto plural = [&](const Point& point) { return has_role(point, trigger.name + "s"); };
      if (std::any_of(relic_.points.begin(), relic_.points.end(), plural))
        dead += " (a trigger drops the last s of a role)";
    }
    if (causes.empty()) {
      site_.report("relic-dead-trigger", owner, trigger.source,
                   cat("the trigger of ", label, " never fires: ", dead));
    }
    return causes;
  }

  [[nodiscard]] std::vector<Cause> causes_of_signal(const std::string& name, ThingId owner) const {
    if (name == signal_name(relic_.key, "taken"))
      return {{.after = taken_, .verb = cat("send ", name, " to"), .thing = owner}};
    std::vector<Cause> causes;
    for (std::uint32_t i = 0; i < relic_.barriers.size(); ++i) {
      if (name == signal_name(relic_.barriers[i].key, "opened"))
        causes.push_back(
            {.after = i, .verb = "hear the opening of", .thing = site_.barrier_thing(i)});
    }
    if (!causes.empty()) return causes;
    return {{.verb = cat("wait for the signal ", name, " to"),
             .thing = owner,
             .assumes = cat("the story sends the signal ", name),
             .chosen = true}};
  }

  Site& site_;
  const Relic& relic_;
  std::uint32_t taken_ = 0;
};

// Flags are never lowered and every leg can be flown both ways, so raising whatever can be raised
// loses nothing. Each stage below costs more, or is less sure, than the one before.
class Player {
 public:
  explicit Player(Site& site) : site_(site), graph_(site.graph()), start_(*site.start) {}

  void run() {
    do {
      while (raise_in_reach()) {
      }
      std::vector<volume::Doubt> doubts = mend(graph_, site_.still_shut());
      site_.doubts.insert(site_.doubts.end(), doubts.begin(), doubts.end());
    } while (raise_in_reach() || raise_by_search() || raise_in_doubt());
  }

 private:
  template <class Works>
  bool raise(Works&& works) {
    bool any = false;
    for (Flag& flag : site_.flags) {
      for (Cause& cause : flag.causes) {
        if (flag.raised || (cause.after && !site_.flags[*cause.after].raised) || !works(cause))
          continue;
        any = flag.raised = true;
      }
    }
    return any;
  }

  bool raise_in_reach() {
    const volume::Gates gates = site_.still_shut();
    const search::Components parts = graph_.components(gates);
    std::vector<bool> reached(parts.of.size());
    for (std::size_t node = 0; node < reached.size(); ++node)
      reached[node] = parts.of[node] == parts.of[start_];
    return raise([&](const Cause& cause) {
      return cause.zone ? step_into(graph_, reached, *cause.zone, gates)
                        : reached[cause.node.value_or(start_)];
    });
  }

  bool raise_by_search() {
    const volume::Gates gates = site_.still_shut();
    bool found = false;
    return raise([&](Cause& cause) {
      if (!cause.zone || found) return false;
      const volume::Reach reach = seek(graph_, start_, *cause.zone, gates);
      cause.in_doubt = reach == volume::Reach::perhaps;
      found = reach == volume::Reach::yes;
      return found;
    });
  }

  bool raise_in_doubt() {
    const search::Components parts = site_.maybe_joined(site_.still_shut());
    return raise([&](const Cause& cause) {
      return cause.node ? parts.of[*cause.node] == parts.of[start_] : cause.in_doubt;
    });
  }

  Site& site_;
  volume::Graph& graph_;
  std::uint32_t start_;
};

}  // namespace

void work_locks(Site& site) {
  Wiring(site).run();
  if (site.start && site.graph().stops[*site.start].fits) Player(site).run();
}

}  // namespace wend::relic
