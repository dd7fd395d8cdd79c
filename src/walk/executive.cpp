#include "walk/executive.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "level/positions.hpp"

namespace wend::walking {
namespace {

/// The action of a step that takes something on trust, if there is one. Of several, it is the first
/// that changes anything.
const Action* trusted_in(const Web& web, Step step) {
  if (step.action) return web[step.action].assumes.empty() ? nullptr : &web[step.action];
  if (!step.leg) return nullptr;
  const Action* trusted = nullptr;
  for (const ActionId id : web[step.leg].forces) {
    if (web[id].assumes.empty()) continue;
    if (!solver::is_only_assumed(web[id])) return &web[id];
    if (trusted == nullptr) trusted = &web[id];
  }
  return trusted;
}

/// Whether one step must fail for the reason that another did. What cannot be done to a boss from
/// here cannot be done from anywhere, nor by any other leg that needs the same.
bool fails_alike(const Web& web, Step failed, Step other) {
  const Action* first = trusted_in(web, failed);
  const Action* second = trusted_in(web, other);
  if (first == nullptr || second == nullptr || first->is_vouched_for) return false;
  if (first->assumes == second->assumes && first->thing == second->thing) return true;
  const std::string_view need = assumption_of(web, failed);
  return failed.leg && other.leg && !need.empty() && need == assumption_of(web, other);
}

/// The errand's step at `index` or, past the last, the touching of its place.
Ban part_of(const Web& web, const Errand& errand, std::size_t index, NodeId first) {
  if (index < errand.steps.size()) return {errand.steps[index]};
  for (const Step step : errand.steps) first = step.leg ? web[step.leg].to : first;
  return {{}, errand.place, first};
}

/// The first step from `index` on that the player has a say in.
std::size_t past_transit(const Web& web, std::span<const Step> steps, std::size_t index) {
  while (index < steps.size() && steps[index].leg && web[web[steps[index].leg].from].transit)
    ++index;
  return index;
}

std::string text_of(const Web& web, const Ban& ban) {
  if (ban.step.action) {
    const Action& action = web[ban.step.action];
    if (!action.text.empty()) return action.text;
    return cat(action.verb, " ", action.thing ? web[action.thing].label : "something");
  }
  if (!ban.step.leg) return ban.place != nullptr ? "touch " + web[ban.place->thing].label : "go on";
  const Leg& leg = web[ban.step.leg];
  if (!leg.forces.empty() && (leg.from == leg.to || !assumption_of(web, ban.step).empty()))
    return text_of(web, {{.action = leg.forces.front()}});
  return cat(leg.thing ? "pass " + web[leg.thing].label : "go", " from node ", leg.from.index(),
             " to node ", leg.to.index());
}

}  // namespace

std::string_view assumption_of(const Web& web, Step step) {
  const Action* action = trusted_in(web, step);
  if (action == nullptr || action->is_vouched_for || (step.leg && solver::is_only_assumed(*action)))
    return {};
  return action->assumes;
}

Executive::Executive(const Sim& sim, const Web& web, Planner& planner, const WalkOptions& options,
                     Walk& walk)
    : origin_(sim),
      web_(web),
      planner_(planner),
      options_(options),
      walk_(walk),
      beginning_(sim.standing()),
      controller_(std::make_unique<Controller>(sim.clone(), options, options.most_frames)) {
  if (!beginning_.node) beginning_.node = web.start();
}

bool Executive::is_at(const Standing& standing) const {
  return sim().is_on(standing.node) && planner_.alike(sim().standing().state, standing.state);
}

bool Executive::has_reached(const Place& place) const {
  if (!place.ends_play()) return sim().touched(place.thing);
  return controller_->seen().outcome == Outcome::finished &&
         (sim().touched(place.thing) ||
          std::any_of(place.nodes.begin(), place.nodes.end(),
                      [&](NodeId node) { return sim().is_on(node); }));
}

bool Executive::pursue(FunctionRef<bool()> done,
                       FunctionRef<std::optional<Subplan>(const Standing&)> plan_from,
                       FunctionRef<Attempts&(const Place*)> attempts_of) {
  for (controller_->settle(); !done(); controller_->settle()) {
    if (frames() >= options_.most_frames) return false;
    const bool begun = controller_->frames() > 0 || chosen_;
    Standing from = begun ? sim().standing() : beginning_;
    std::optional<Subplan> subplan;
    if (controller_->can_play() && from.node) subplan = plan_from(from);
    if (!subplan && controller_->can_play() && (!from.node || !banned_here_.empty()) && nudge())
      continue;
    const bool afresh = !subplan && begun;
    if (afresh) subplan = plan_from(from = beginning_);
    if (!subplan) return false;
    Attempts& attempts = attempts_of(subplan->place);
    if (attempts.tries >= options_.tries_for_place) return false;
    if (afresh) start_again();
    // Things happen that no plan foresaw, and that is no fault until it leads in a circle.
    const bool again = !attempts.origins.emplace(from.node, from.state).second;
    if (!follow(*subplan, attempts) || again) ++attempts.tries;
  }
  return true;
}

void Executive::lift_bans() {
  note("lift every ban");
  planner_.set_bans({});
  failed_steps_.clear();
  refused_ = false;
}

void Executive::approach(Attempts& attempts) {
  if (!approach_ || controller_->frames() != approach_->first) return;
  note("go up to the step that cannot be taken");
  const Subplan subplan{std::move(approach_->second)};
  Attempts spare;
  follow(subplan, spare);
  if (attempts.failure) attempts.failure->stuck_at = controller_->seen().spot;
}

void Executive::end_playthrough() {
  walk_.frames += controller_->frames();
  walk_.playthroughs.push_back(std::move(*controller_).finish());
}

bool Executive::nudge() {
  constexpr std::array names = {"ahead", "back", "left", "right"};
  if (nudges_ == names.size()) return false;
  controller_->note(cat("no way from here: try a short move ", names[nudges_]));
  ++walk_.recoveries;
  controller_->nudge(nudges_++);
  place_bans_.clear();
  std::vector<Ban> bans = planner_.bans();
  for (const Ban& ban : std::exchange(banned_here_, {})) std::erase(bans, ban);
  if (bans.size() != planner_.bans().size()) planner_.set_bans(std::move(bans));
  return true;
}

void Executive::start_again() {
  controller_->note("start again");
  end_playthrough();
  controller_ =
      std::make_unique<Controller>(origin_.clone(), options_, options_.most_frames - walk_.frames);
  chosen_ = false;
  approach_.reset();
  reset_after_progress();
}

void Executive::reset_after_progress() {
  place_bans_.clear();
  banned_here_.clear();
  nudges_ = 0;
}

std::span<const Step> Executive::begin(std::span<const Step> steps) {
  if (steps.empty() || !steps[0].leg || web_[steps[0].leg].how != Move::begin ||
      controller_->frames() > 0) {
    return steps;
  }
  controller_->choose_start(steps[0].leg);
  chosen_ = !sim().is_on(web_[steps[0].leg].from);
  return steps.subspan(chosen_ ? past_transit(web_, steps, 1) : 0);
}

bool Executive::follow(const Subplan& subplan, Attempts& attempts) {
  const Place* const place = subplan.place;
  if (place != nullptr)
    note(cat("head for ", web_[place->thing].label,
             subplan.steps.empty() ? "" : " in " + counted(subplan.steps.size(), "step")));
  std::span<const Step> steps = begin(subplan.steps);
  // Any exit is as good as the one that was planned for.
  const auto is_there = [&] {
    return place != nullptr &&
           (has_reached(*place) ||
            (place->kind == PlaceKind::exit && controller_->seen().outcome == Outcome::finished));
  };
  std::vector<Standing> trail = {sim().standing()};
  for (std::uint32_t stepless = 0; place != nullptr ? !is_there() : !steps.empty();) {
    trail.erase(trail.begin(), trail.end() - 1);
    if (!steps.empty())
      trail[0].node = steps[0].leg ? web_[steps[0].leg].from : web_[steps[0].action].at;
    const Errand errand{steps, place, place_bans_};
    const Way way = way_for(errand);
    if (!way.failure.empty()) {
      refuse(errand, way, trail[0], attempts);
      return false;
    }
    const std::span<const Step> taken = steps.first(way.steps);
    for (const Step step : taken) {
      trail.push_back(trail.back());
      advance(web_, step, trail.back());
    }

    const std::uint64_t before = controller_->frames();
    Progress progress = controller_->follow(way);
    const bool should_be_there = way.arrives && place != nullptr;
    if (progress == Progress::arrived && should_be_there && !is_there())
      controller_->close_in(web_[place->thing].at);
    controller_->settle();
    stepless = taken.empty() ? stepless + 1 : 0;
    if (stepless > options_.wait_frames) progress = Progress::stuck;

    const State state = sim().standing().state;
    const bool foreseen = planner_.alike(state, trail.back().state);
    const bool in_vain = !foreseen && planner_.alike(state, trail.front().state);
    const bool last = place == nullptr && taken.size() == steps.size();
    const bool there = last ? is_at(trail.back()) : is_there();
    if (!there &&
        (should_be_there || in_vain || !ends_as_planned(progress, taken, trail.back().node))) {
      recover(errand, trail, progress, attempts);
      return false;
    }
    note_assumptions(taken);
    if (controller_->frames() > before) reset_after_progress();
    steps = steps.subspan(way.steps);
    if (!foreseen && !there) {
      note("the state is not what the plan expects: plan again");
      break;
    }
  }
  return true;
}

Way Executive::way_for(const Errand& errand) const {
  if (!controller_->can_play()) return {.failure = "play is over"};
  Way way = sim().way(errand);
  way.steps = std::min(way.steps, errand.steps.size());
  if (way.failure.empty() && way.steps > 0) way.steps = past_transit(web_, errand.steps, way.steps);
  if (way.failure.empty() && way.steps == 0 && !way.arrives && way.points.empty() &&
      way.rehearsed.empty()) {
    way.failure = "no waypoints were given for it";
  }
  return way;
}

bool Executive::ends_as_planned(Progress progress, std::span<const Step> taken, NodeId end) const {
  const auto warps = [&](Step step) { return step.leg && web_[step.leg].how == Move::warp; };
  return sim().is_on(end) && controller_->seen().outcome == Outcome::playing &&
         (progress == Progress::arrived ||
          (progress == Progress::displaced && std::any_of(taken.begin(), taken.end(), warps)));
}

void Executive::note_assumptions(std::span<const Step> steps) {
  for (const Step step : steps) {
    const Action* trusted = trusted_in(web_, step);
    if (trusted != nullptr &&
        std::count(walk_.assumes.begin(), walk_.assumes.end(), trusted->assumes) == 0)
      walk_.assumes.push_back(trusted->assumes);
  }
}

void Executive::record_failure(const Errand& errand, const Ban& part, std::string_view why,
                               Attempts& attempts) {
  Miss failure{errand.place != nullptr ? errand.place->thing : ThingId(),
               cat("could not ", text_of(web_, part), ": ", why), controller_->seen().spot};
  controller_->note(failure.reason);
  attempts.failure = std::move(failure);
}

void Executive::ban(const Ban& part, const Attempts& attempts) {
  std::vector<Ban> bans = planner_.bans();
  bans.push_back(part);
  const auto consider = [&](Step step) {
    if (fails_alike(web_, part.step, step)) bans.push_back({step});
  };
  if (trusted_in(web_, part.step) != nullptr) {
    for (std::size_t i = 0; i < web_.actions().size(); ++i) consider({.action = ActionId(i)});
    for (std::size_t i = 0; i < web_.legs().size(); ++i) consider({.leg = LegId(i)});
  }
  planner_.set_bans(std::move(bans));
  place_bans_.clear();
  last_ban_ = attempts.failure;
  controller_->note(cat("ban: ", text_of(web_, part)));
}

void Executive::refuse(const Errand& errand, const Way& way, const Standing& from,
                       Attempts& attempts) {
  const Ban part = part_of(web_, errand, way.steps, from.node);
  record_failure(errand, part, way.failure, attempts);
  attempts.failure->needs = assumption_of(web_, part.step);
  ++walk_.recoveries;
  refused_ = refused_ || attempts.failure->needs.empty();
  if (way.steps == 0 && attempts.failure->needs.empty()) banned_here_.push_back(part);
  const auto sound = errand.steps.first(way.steps);
  approach_ = {controller_->frames(), {sound.begin(), sound.end()}};
  ban(part, attempts);
}

void Executive::recover(const Errand& errand, std::span<const Standing> trail, Progress progress,
                        Attempts& attempts) {
  const Outcome outcome = controller_->seen().outcome;
  // The step to blame is the first that has not been taken.
  std::size_t index = trail.size() - 1;
  while (index > 0 && !is_at(trail[index])) --index;
  if (index > 0 && index + 1 == trail.size() && index < errand.steps.size()) --index;
  const Ban part = part_of(web_, errand, index, trail.front().node);
  constexpr std::array reasons = {"the body came to its last waypoint without doing it",
                                  "the body was sent elsewhere",
                                  "the body dropped off its way",
                                  "the body is stuck",
                                  "what it waited for did not come",
                                  "the walk ran out of frames"};
  record_failure(errand, part,
                 outcome == Outcome::dead       ? "the body died"
                 : outcome == Outcome::finished ? "play ended on the way"
                                                : reasons[static_cast<int>(progress)],
                 attempts);
  banned_here_.clear();
  if (progress == Progress::displaced && outcome == Outcome::playing) {
    reset_after_progress();
    return;
  }
  if (progress == Progress::over && outcome == Outcome::playing) return;
  ++walk_.recoveries;
  if (const std::optional<Vec3> place = controller_->refusal();
      place && progress == Progress::stuck) {
    place_bans_.push_back(*place);
    controller_->note(cat("ban: ", position_text(*place, 3), " for the rest of this leg"));
  }
  failed_steps_.push_back(part);
  if (outcome != Outcome::playing || progress == Progress::kept_waiting ||
      std::count(failed_steps_.begin(), failed_steps_.end(), part) >= options_.tries_for_step) {
    ban(part, attempts);
  }
}

void Executive::miss(ThingId thing, const Attempts& attempts) {
  Miss missed = attempts.failure.value_or(Miss{{}, "no sure way leads there"});
  if (frames() >= options_.most_frames) {
    missed.reason = "the walk ran out of frames";
    missed.stuck_at = controller_->seen().spot;
  }
  missed.thing = thing;
  walk_.not_walked.push_back(std::move(missed));
}

}  // namespace wend::walking
