// The public `walk` and `replay`: choose the places to reach, and hand them to the executive.

#include <algorithm>
#include <map>
#include <set>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "check/places.hpp"
#include "walk/executive.hpp"
#include <wend/walk/walk.hpp>

namespace wend {
namespace {

using solver::Places;
using walking::Attempts;
using walking::Subplan;

Walk refused(std::string reason) { return {.not_walked = {{{}, std::move(reason)}}}; }

/// Where a body may come out if it stands where the only way on is through a warp, or where play
/// goes on by itself.
std::vector<Standing> through_warp(const Web& web, Standing at) {
  std::vector<Standing> beyond;
  std::set<std::pair<NodeId, State>> passed;
  while (passed.emplace(at.node, at.state).second) {
    std::vector<LegId> legs;
    for (std::size_t i = 0; i < web.legs().size(); ++i) {
      if (web.legs()[i].from == at.node && web.legs()[i].sure) legs.emplace_back(i);
    }
    // A warp that lands in a door has a leg for each way of opening it.
    const auto is_warp = [&](LegId leg) { return web[leg].how == Move::warp; };
    const auto is_sent = [&](LegId leg) {
      return web[web[leg].to].size == 0 && web[leg].guard.empty() && web[leg].how == Move::walk;
    };
    const bool by_itself = web[at.node].transit || std::all_of(legs.begin(), legs.end(), is_warp);
    if (!by_itself && (legs.size() != 1 || (!beyond.empty() && !is_sent(legs.front())))) break;
    const auto taken = std::find_if(legs.begin(), legs.end(),
                                    [&](LegId leg) { return walking::advance(web, {leg}, at); });
    if (taken == legs.end()) break;
    if (by_itself) beyond.push_back(at);
  }
  return beyond;
}

/// Decides what a walk is for, and in which order.
class Walker {
 public:
  Walker(const Sim& sim, const Web& web, const WalkOptions& options)
      : web_(web),
        options_(options),
        ends_(solver::ends_of(web)),
        planner_(web, ends_, options.budget),
        executive_(sim, web, planner_, options, walk_) {}

  Walk tour(std::span<const Waiver> waivers) && {
    if (!options_.straight || ends_.empty()) choose_items(waivers);
    if (ends_.empty() && solver::objectives_of(web_).empty())
      return refused(solver::nothing_to_reach);
    visit_items();
    if (!ends_.empty()) leave();
    return finish();
  }

  Walk replay(const Plan& plan) && {
    Standing end{web_.start(), State(web_)};
    for (const Step step : plan.steps) {
      if (!walking::advance(web_, step, end))
        return refused("the plan is not one way from the start");
    }
    Attempts attempts;
    std::optional<Subplan> given = rest_of(plan);
    std::vector<Standing> ends = through_warp(web_, end);
    ends.push_back(end);
    const auto done = [&] {
      return std::any_of(ends.begin(), ends.end(),
                         [&](const Standing& each) { return executive_.is_at(each); });
    };
    const auto subplan = [&](const Standing& from) {
      return given ? std::exchange(given, {}) : planner_.to_standing(from, end);
    };
    if (!executive_.pursue(done, subplan, [&](const Place*) -> Attempts& { return attempts; }))
      executive_.miss(plan.events.empty() ? ThingId() : plan.events.back().thing, attempts);
    return finish();
  }

 private:
  void choose_items(std::span<const Waiver> waivers) {
    const bool has_milestones = !solver::places_of(web_, PlaceKind::milestone).empty();
    for (const Place* item : solver::objectives_of(web_)) {
      const bool decides = solver::decides(*item, !ends_.empty(), has_milestones);
      if (options_.straight && !decides) continue;
      if (planner_.may_reach(*item)) {
        wanted_.push_back(item);
      } else if (decides && solver::unreachable_waiver_for(web_, *item, waivers) == nullptr) {
        executive_.miss(item->thing, {});
      } else {
        walk_.left_out.push_back(item->thing);
      }
    }
  }

  void collect() {
    std::erase_if(wanted_, [&](const Place* item) {
      if (!executive_.sim().touched(item->thing)) return false;
      walk_.visited.push_back(item->thing);
      executive_.note(cat("reached ", web_[item->thing].label));
      return true;
    });
  }

  /// Goes for the wanted items until none is left, or until `is_enough`.
  bool pursue_items(FunctionRef<bool()> is_enough) {
    const auto done = [&] {
      collect();
      std::erase_if(wanted_, [&](const Place* item) {
        const auto tried = attempts_.find(item);
        if (tried == attempts_.end() || tried->second.tries < options_.tries_for_place)
          return false;
        executive_.miss(item->thing, tried->second);
        return true;
      });
      return wanted_.empty() || is_enough();
    };
    const auto subplan = [&](const Standing& from) {
      const Vec3 near = web_[walk_.visited.empty() ? wanted_[0]->thing : walk_.visited.back()].at;
      return planner_.to_item(from, wanted_, near);
    };
    return executive_.pursue(done, subplan,
                             [&](const Place* item) -> Attempts& { return attempts_[item]; });
  }

  // Each subplan weighs every wanted item, so a long round is taken a few items at a time.
  bool pursue_in_rounds() {
    constexpr std::size_t few = 16;
    for (Places round;; round.clear()) {
      const auto has_round = [&] {
        const NodeId at = executive_.sim().standing().node;
        if (at) round = planner_.take_round(at, wanted_);
        return !round.empty();
      };
      if (!pursue_items(has_round)) return false;
      if (round.empty()) return true;
      Places later = std::exchange(wanted_, {});
      bool is_done = true;
      for (const Place* item : round) {
        wanted_.push_back(item);
        if (is_done && (wanted_.size() == few || item == round.back()))
          is_done = pursue_items([] { return false; });
      }
      wanted_.insert(wanted_.end(), later.begin(), later.end());
      if (!is_done) return pursue_items([] { return false; });
    }
  }

  void visit_items() {
    for (std::size_t before = 0;; before = walk_.visited.size()) {
      if (pursue_in_rounds()) return;
      // A step that failed late in play, for want of health say, may work when come to afresh.
      if (walk_.visited.size() == before || !executive_.was_refused()) break;
      executive_.lift_bans();
      executive_.start_again();
    }
    for (const Place* item : wanted_) {
      // One that was never tried was cut off by whatever was banned last.
      executive_.miss(item->thing, attempts_[item].failure
                                       ? attempts_[item]
                                       : Attempts{.failure = executive_.last_ban()});
    }
    wanted_.clear();
  }

  [[nodiscard]] const Place* end_reached() const {
    for (const Place* end : ends_) {
      if (executive_.has_reached(*end)) return end;
    }
    const bool left = executive_.sim().observe().outcome == Outcome::finished;
    return left && ends_[0]->kind == PlaceKind::exit ? ends_[0] : nullptr;
  }

  void leave() {
    Attempts attempts;
    std::optional<Subplan> given =
        options_.plan != nullptr ? rest_of(*options_.plan) : std::nullopt;
    if (given && given->place == nullptr) given.reset();
    const auto done = [&] { return end_reached() != nullptr; };
    const auto subplan = [&](const Standing& from) {
      const bool fits = given && planner_.bans().empty() &&
                        from.node == executive_.beginning().node &&
                        from.state == executive_.beginning().state;
      return fits ? given : planner_.to_end(from, ends_);
    };
    const auto attempts_of = [&](const Place* /*end*/) -> Attempts& { return attempts; };
    const bool banned_on_tour = !planner_.bans().empty();
    bool left = executive_.pursue(done, subplan, attempts_of);
    if (!left && banned_on_tour) {
      // What failed on the way to an item may yet work on the direct way.
      executive_.lift_bans();
      attempts.tries = 0;
      left = executive_.pursue(done, subplan, attempts_of);
    }
    if (left) {
      walk_.visited.push_back(end_reached()->thing);
      executive_.note(cat("left by ", web_[walk_.visited.back()].label));
      return;
    }
    executive_.approach(attempts);
    // The body may have failed before it came to the step that it could never have taken.
    if (given && attempts.failure) {
      for (const Step step : given->steps) {
        if (attempts.failure->needs.empty())
          attempts.failure->needs = walking::assumption_of(web_, step);
      }
    }
    executive_.miss(attempts.failure ? attempts.failure->thing : ends_[0]->thing, attempts);
  }

  /// What is left of a plan from the web's start, once play has begun.
  [[nodiscard]] std::optional<Subplan> rest_of(const Plan& plan) const {
    Standing at{web_.start(), State(web_)};
    std::optional<Subplan> subplan;
    for (std::size_t i = 0; i <= plan.steps.size(); ++i) {
      if (!subplan && at.node == executive_.beginning().node &&
          at.state == executive_.beginning().state)
        subplan = Subplan{{plan.steps.begin() + static_cast<std::ptrdiff_t>(i), plan.steps.end()}};
      if (i < plan.steps.size() && !walking::advance(web_, plan.steps[i], at)) return {};
    }
    for (const Place* end : ends_) {
      if (subplan && std::count(end->nodes.begin(), end->nodes.end(), at.node) > 0)
        subplan->place = end;
    }
    return subplan;
  }

  Walk finish() {
    executive_.end_playthrough();
    return std::move(walk_);
  }

  const Web& web_;
  const WalkOptions& options_;
  Places ends_;
  Walk walk_;
  walking::Planner planner_;
  walking::Executive executive_;
  Places wanted_;
  std::map<const Place*, Attempts> attempts_;
};

// The solver knows what keeps a body from a place that it never set out for.
void explain(const Level& level, const Web& web, std::uint64_t budget, Walk& walk) {
  const auto unplanned = [](const Miss& miss) { return miss.thing && !miss.stuck_at; };
  if (std::none_of(walk.not_walked.begin(), walk.not_walked.end(), unplanned)) return;
  const Report report = check(level, web, {budget});
  for (Miss& miss : walk.not_walked) {
    if (!unplanned(miss)) continue;
    if (!report.reasons.empty()) miss.reason = report.reasons.front();
    const Thing& thing = web[miss.thing];
    for (const Finding& finding : report.findings) {
      const bool is_out_of_reach =
          finding.rule == "item-unreachable" ||
          (finding.severity == Severity::error && finding.witness.steps.empty());
      if (is_out_of_reach && solver::is_about(finding, thing)) miss.reason = finding.message;
    }
    if (miss.reason.starts_with(thing.label + " "))
      miss.reason.replace(0, thing.label.size(), "it");
  }
}

}  // namespace

Result<Walk> walk(const Level& level, const Web& web, const WalkOptions& options) {
  const About& about = level.about();
  if (!about.doubts.empty()) return refused(about.doubts.front());
  if (!web.start()) return refused(solver::no_start);
  const Result<std::unique_ptr<Sim>> sim = level.play(web);
  if (!sim) return sim.error();
  Walk walked = Walker(**sim, web, options).tour(solver::waivers_of(about));
  explain(level, web, options.budget, walked);
  std::erase_if(walked.assumes,
                [&](const std::string& each) { return ranges::contains(about.assumes, each); });
  walked.assumes.insert(walked.assumes.begin(), about.assumes.begin(), about.assumes.end());
  return walked;
}

Walk walk(const Sim& sim, const Web& web, const WalkOptions& options) {
  if (!web.start()) return refused(solver::no_start);
  return Walker(sim, web, options).tour({});
}

Walk replay(const Sim& sim, const Web& web, const Plan& plan, const WalkOptions& options) {
  if (!web.start()) return refused(solver::no_start);
  return Walker(sim, web, options).replay(plan);
}

}  // namespace wend
