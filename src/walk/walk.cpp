#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/text.hpp"
#include "walk/pilot.hpp"
#include "walk/planner.hpp"
#include <wend/walk/walk.hpp>

namespace wend {
namespace {

using walking::Ban;
using walking::Course;
using walking::Progress;
using Places = std::vector<const Place*>;

Places places_of(const Web& web, PlaceKind kind) {
  Places found;
  for (const Place& place : web.places()) {
    if (place.kind == kind) found.push_back(&place);
  }
  return found;
}

Places ends_of(const Web& web) {
  const Places goals = places_of(web, PlaceKind::goal);
  return goals.empty() ? places_of(web, PlaceKind::exit) : goals;
}

Walk refused(std::string reason) { return {.not_walked = {{{}, std::move(reason)}}}; }

/// Decides where to go next, and what to do when that goes wrong.
class Walker {
 public:
  Walker(const Sim& sim, const Web& web, const WalkOptions& options)
      : origin_(sim),
        web_(web),
        options_(options),
        ends_(ends_of(web)),
        planner_(web, ends_, options.budget),
        beginning_(sim.standing()) {
    if (!beginning_.node) beginning_.node = web.start();
    pilot_.emplace(sim.clone(), options, options.most_frames);
  }

  Walk tour(std::span<const Waiver> waivers) && {
    if (!options_.straight || ends_.empty()) choose_items(waivers);
    if (ends_.empty() && places_of(web_, PlaceKind::item).empty())
      return refused("there is nothing to reach: no exit and no item was found");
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
    Aim aim;
    std::optional<Course> given = rest_of(plan);
    const auto done = [&] { return is_at(end); };
    const auto course = [&](const Standing& from) {
      return given ? std::exchange(given, {}) : planner_.to_standing(from, end);
    };
    if (!pursue(done, course, [&](const Place*) -> Aim& { return aim; }))
      miss(plan.events.empty() ? ThingId() : plan.events.back().thing, aim);
    return finish();
  }

 private:
  /// What has come of trying for a place.
  struct Aim {
    std::uint32_t tries = 0;
    std::optional<Miss> trouble;
    /// From which a course has been set.
    std::set<std::pair<NodeId, State>> outsets;
  };

  [[nodiscard]] const Sim& sim() const { return pilot_->sim(); }
  [[nodiscard]] std::uint64_t frames() const { return walk_.frames + pilot_->frames(); }
  [[nodiscard]] bool is_at(const Standing& standing) const {
    return sim().is_on(standing.node) && planner_.alike(sim().standing().state, standing.state);
  }

  void choose_items(std::span<const Waiver> waivers) {
    for (const Place* item : places_of(web_, PlaceKind::item)) {
      if (planner_.may_reach(*item)) {
        wanted_.push_back(item);
        continue;
      }
      const Finding finding = make_finding("item-unreachable", web_[item->thing], "");
      const auto covers = [&](const Waiver& waiver) { return waiver.covers(finding); };
      if (ends_.empty() && std::none_of(waivers.begin(), waivers.end(), covers)) {
        miss(item->thing, {});
      } else {
        walk_.left_out.push_back(item->thing);
      }
    }
  }

  void collect() {
    std::erase_if(wanted_, [&](const Place* item) {
      if (!sim().touched(item->thing)) return false;
      walk_.visited.push_back(item->thing);
      pilot_->note(cat("reached ", web_[item->thing].label));
      return true;
    });
  }

  void visit_items() {
    const auto done = [&] {
      collect();
      std::erase_if(wanted_, [&](const Place* item) {
        const bool hopeless = aims_[item].tries >= options_.tries_for_place;
        if (hopeless) miss(item->thing, aims_[item]);
        return hopeless;
      });
      return wanted_.empty();
    };
    const auto course = [&](const Standing& from) {
      const Vec3 near = web_[walk_.visited.empty() ? wanted_[0]->thing : walk_.visited.back()].at;
      return planner_.to_item(from, wanted_, near);
    };
    if (pursue(done, course, [&](const Place* item) -> Aim& { return aims_[item]; })) return;
    for (const Place* item : wanted_) {
      // One that was never tried was cut off by whatever was banned last.
      miss(item->thing, aims_[item].trouble ? aims_[item] : Aim{.trouble = last_ban_});
    }
    wanted_.clear();
  }

  [[nodiscard]] const Place* end_reached() const {
    if (pilot_->seen().outcome != Outcome::finished) return nullptr;
    for (const Place* end : ends_) {
      const auto is_on = [&](NodeId node) { return sim().is_on(node); };
      if (sim().touched(end->thing) || std::any_of(end->nodes.begin(), end->nodes.end(), is_on))
        return end;
    }
    return ends_[0]->kind == PlaceKind::exit ? ends_[0] : nullptr;
  }

  void leave() {
    Aim aim;
    std::optional<Course> given = options_.plan != nullptr ? rest_of(*options_.plan) : std::nullopt;
    if (given && given->place == nullptr) given.reset();
    const auto done = [&] { return end_reached() != nullptr; };
    const auto course = [&](const Standing& from) {
      const bool fits = given && planner_.bans().empty() && from.node == beginning_.node &&
                        from.state == beginning_.state;
      return fits ? given : planner_.to_end(from, ends_);
    };
    const auto aim_of = [&](const Place* /*end*/) -> Aim& { return aim; };
    const bool banned_on_tour = !planner_.bans().empty();
    bool left = pursue(done, course, aim_of);
    if (!left && banned_on_tour) {
      // What failed on the way to an item may yet work on the direct way.
      pilot_->note("lift every ban");
      planner_.set_bans({});
      strikes_.clear();
      aim.tries = 0;
      left = pursue(done, course, aim_of);
    }
    if (left) {
      walk_.visited.push_back(end_reached()->thing);
      pilot_->note(cat("left by ", web_[walk_.visited.back()].label));
      return;
    }
    if (approach_ && pilot_->frames() == approach_->first) {
      pilot_->note("go as far as there is a way");
      Aim spare;
      follow({std::exchange(approach_, {})->second}, spare);
      if (aim.trouble) aim.trouble->stuck_at = pilot_->seen().spot;
    }
    miss(aim.trouble ? aim.trouble->thing : ends_[0]->thing, aim);
  }

  /// What is left of a plan from the web's start, once play has begun.
  [[nodiscard]] std::optional<Course> rest_of(const Plan& plan) const {
    Standing at{web_.start(), State(web_)};
    std::optional<Course> course;
    for (std::size_t i = 0; i <= plan.steps.size(); ++i) {
      if (!course && at.node == beginning_.node && at.state == beginning_.state)
        course = Course{{plan.steps.begin() + static_cast<std::ptrdiff_t>(i), plan.steps.end()}};
      if (i < plan.steps.size() && !walking::advance(web_, plan.steps[i], at)) return {};
    }
    for (const Place* end : ends_) {
      if (course && std::count(end->nodes.begin(), end->nodes.end(), at.node) > 0)
        course->place = end;
    }
    return course;
  }

  /// Sets courses and follows them until `done`, or until there is none left to try.
  template <class Done, class Plot, class AimOf>
  bool pursue(Done&& done, Plot&& plot, AimOf&& aim_of) {
    while (!done()) {
      if (frames() >= options_.most_frames) return false;
      pilot_->settle();
      if (done()) break;
      Standing from = pilot_->frames() == 0 && !chosen_ ? beginning_ : sim().standing();
      std::optional<Course> course;
      if (pilot_->can_play() && from.node) course = plot(from);
      if (!course && pilot_->can_play() && (!from.node || !banned_here_.empty()) && nudge())
        continue;
      if (!course && (pilot_->frames() > 0 || chosen_)) {
        course = plot(from = beginning_);
        if (course) start_again();
      }
      if (!course) return false;
      Aim& aim = aim_of(course->place);
      if (aim.tries >= options_.tries_for_place) return false;
      // Things happen that no plan foresaw, and that is no fault until it leads in a circle.
      const bool again = !aim.outsets.emplace(from.node, from.state).second;
      if (!follow(*course, aim) || again) ++aim.tries;
    }
    return true;
  }

  /// Moves a little, and forgets what was banned for having no way from this very spot.
  bool nudge() {
    constexpr std::array names = {"ahead", "back", "left", "right"};
    if (nudges_ == names.size()) return false;
    pilot_->note(cat("no way from here: try a short move ", names[nudges_]));
    ++walk_.recoveries;
    pilot_->nudge(nudges_++);
    place_bans_.clear();
    std::vector<Ban> bans = planner_.bans();
    for (const Ban& ban : std::exchange(banned_here_, {})) std::erase(bans, ban);
    if (bans.size() != planner_.bans().size()) planner_.set_bans(std::move(bans));
    return true;
  }

  void start_again() {
    pilot_->note("start again");
    end_playthrough();
    pilot_.emplace(origin_.clone(), options_, options_.most_frames - walk_.frames);
    chosen_ = false;
    approach_.reset();
    made_headway();
  }

  void made_headway() {
    place_bans_.clear();
    banned_here_.clear();
    nudges_ = 0;
  }

  /// False if something went wrong, and not if the course merely has to be set anew.
  bool follow(const Course& course, Aim& aim) {
    if (course.place != nullptr) {
      pilot_->note(cat("head for ", web_[course.place->thing].label, " in ",
                       counted(course.steps.size(), "step")));
    }
    std::span<const Step> steps = course.steps;
    Standing expected = sim().standing();
    if (!steps.empty() && steps[0].leg && web_[steps[0].leg].how == Move::begin &&
        pilot_->frames() == 0) {
      pilot_->choose_start(steps[0].leg);
      if (!sim().is_on(web_[steps[0].leg].from)) {
        chosen_ = true;
        steps = steps.subspan(1);
        expected = sim().standing();
      }
    }
    const auto arrived = [&] {
      return course.place == nullptr ? steps.empty() : sim().touched(course.place->thing);
    };
    while (!arrived() && pilot_->can_play()) {
      if (!steps.empty())
        expected.node = steps[0].leg ? web_[steps[0].leg].from : web_[steps[0].action].at;
      const Errand errand{steps, course.place, place_bans_};
      Way way = sim().way(errand);
      way.steps = std::min(way.steps, steps.size());
      if (way.failure.empty() && way.steps == 0 && !way.arrives && way.points.empty() &&
          way.rehearsed.empty()) {
        way.failure = "the way is empty";
      }
      if (!way.failure.empty()) return refuse(errand, way, expected, aim);

      const std::uint64_t before = pilot_->frames();
      const Progress progress = pilot_->follow(way);
      if (progress == Progress::arrived && way.arrives && course.place != nullptr && !arrived())
        pilot_->close_in(web_[course.place->thing].at);
      pilot_->settle();
      std::vector<Standing> trail = {expected};
      for (const Step step : steps.first(way.steps)) {
        walking::advance(web_, step, expected);
        trail.push_back(expected);
      }
      const bool went = progress == Progress::arrived || progress == Progress::displaced;
      const bool ended = pilot_->seen().outcome == Outcome::finished;
      const bool there =
          (course.place != nullptr && arrived()) ||
          (ended && course.place != nullptr && course.place->kind != PlaceKind::item);
      const bool as_planned = sim().is_on(expected.node) && (went || ended) &&
                              (progress != Progress::displaced || takes_warp(steps, way.steps));
      if (there || as_planned) note_assumptions(steps.first(way.steps));
      if (there) break;
      if (!as_planned || way.arrives) {
        if (course.place != nullptr || !as_planned) return recover(errand, trail, progress, aim);
      }
      if (way.steps == 0 && ++dawdles_ > options_.wait_frames)
        return recover(errand, trail, Progress::stuck, aim);
      if (way.steps > 0) dawdles_ = 0;
      if (pilot_->frames() > before) made_headway();
      steps = steps.subspan(way.steps);
      if (const State state = sim().standing().state; !planner_.alike(state, expected.state)) {
        if (state == trail.front().state && way.steps > 0)
          return recover(errand, trail, progress, aim);
        pilot_->note("the state is not what the plan expects: plan again");
        return true;
      }
    }
    made_headway();
    return true;
  }

  [[nodiscard]] bool takes_warp(std::span<const Step> steps, std::size_t count) const {
    return std::any_of(steps.begin(), steps.begin() + static_cast<std::ptrdiff_t>(count),
                       [&](Step step) { return step.leg && web_[step.leg].how == Move::warp; });
  }

  [[nodiscard]] std::string assumption_of(Step step) const {
    if (step.action) return web_[step.action].assumes;
    if (!step.leg) return {};
    for (const ActionId action : web_[step.leg].forces) {
      if (!web_[action].assumes.empty()) return web_[action].assumes;
    }
    return {};
  }

  void note_assumptions(std::span<const Step> steps) {
    for (const Step step : steps) {
      std::string assumed = assumption_of(step);
      if (!assumed.empty() && std::count(walk_.assumes.begin(), walk_.assumes.end(), assumed) == 0)
        walk_.assumes.push_back(std::move(assumed));
    }
  }

  /// The errand's step at `index` or, past the last, the touching of its place.
  [[nodiscard]] Ban part_of(const Errand& errand, std::size_t index, NodeId first) const {
    if (index < errand.steps.size()) return {errand.steps[index]};
    for (const Step step : errand.steps) first = step.leg ? web_[step.leg].to : first;
    return {{}, errand.place, first};
  }

  [[nodiscard]] std::string text_of(const Ban& ban) const {
    if (ban.step.action) {
      const Action& action = web_[ban.step.action];
      return cat(action.verb, " ", action.thing ? web_[action.thing].label : "something");
    }
    if (!ban.step.leg)
      return ban.place != nullptr ? "touch " + web_[ban.place->thing].label : "go on";
    const Leg& leg = web_[ban.step.leg];
    return cat(leg.thing ? "pass " + web_[leg.thing].label : "go", " from node ", leg.from.index(),
               " to node ", leg.to.index());
  }

  void complain(const Errand& errand, const Ban& part, std::string_view why, Aim& aim) {
    Miss trouble{errand.place != nullptr ? errand.place->thing : ThingId(),
                 cat("could not ", text_of(part), ": ", why), pilot_->seen().spot};
    pilot_->note(trouble.reason);
    aim.trouble = std::move(trouble);
  }

  void ban(const Ban& part, const Aim& aim) {
    std::vector<Ban> bans = planner_.bans();
    bans.push_back(part);
    // What cannot be done to a boss from here cannot be done from anywhere.
    for (std::size_t i = 0; part.step.action && i < web_.actions().size(); ++i) {
      const Action& failed = web_[part.step.action];
      const Action& other = web_.actions()[i];
      if (!failed.assumes.empty() && other.assumes == failed.assumes && other.thing == failed.thing)
        bans.push_back({{.action = ActionId(i)}});
    }
    planner_.set_bans(std::move(bans));
    place_bans_.clear();
    last_ban_ = aim.trouble;
    pilot_->note(cat("ban: ", text_of(part)));
  }

  /// The Sim knows no way.
  bool refuse(const Errand& errand, const Way& way, const Standing& from, Aim& aim) {
    const Ban part = part_of(errand, way.steps, from.node);
    complain(errand, part, way.failure, aim);
    aim.trouble->needs = assumption_of(part.step);
    ++walk_.recoveries;
    if (way.steps == 0 && aim.trouble->needs.empty()) banned_here_.push_back(part);
    const auto sound = errand.steps.first(way.steps);
    approach_ = {pilot_->frames(), {sound.begin(), sound.end()}};
    ban(part, aim);
    return false;
  }

  /// The body did not end where the way should have taken it. `trail` is what the plan expects
  /// before each of the way's steps, and after the last.
  bool recover(const Errand& errand, std::span<const Standing> trail, Progress progress, Aim& aim) {
    const Outcome outcome = pilot_->seen().outcome;
    // The step to blame is the first that has not been taken.
    std::size_t index = trail.size() - 1;
    while (index > 0 && !is_at(trail[index])) --index;
    if (index > 0 && index + 1 == trail.size() && index < errand.steps.size()) --index;
    const Ban part = part_of(errand, index, trail.front().node);
    constexpr std::array reasons = {
        "the way ended without doing it",  "the body was sent elsewhere",
        "the body dropped off its way",    "the body is stuck",
        "what it waited for did not come", "the walk ran out of frames"};
    complain(errand, part,
             outcome == Outcome::dead       ? "the body died"
             : outcome == Outcome::finished ? "play ended on the way"
                                            : reasons[static_cast<int>(progress)],
             aim);
    banned_here_.clear();
    if (progress == Progress::displaced && outcome == Outcome::playing) {
      made_headway();
      return false;
    }
    if (progress == Progress::over && outcome == Outcome::playing) return false;
    ++walk_.recoveries;
    if (const std::optional<Vec3> place = pilot_->refusal(); place && progress == Progress::stuck) {
      place_bans_.push_back(*place);
      pilot_->note(cat("ban: ", position_text(*place, 3), " for the rest of this leg"));
    }
    strikes_.push_back(part);
    if (outcome != Outcome::playing || progress == Progress::kept_waiting ||
        std::count(strikes_.begin(), strikes_.end(), part) >= options_.tries_for_step) {
      ban(part, aim);
    }
    return false;
  }

  void miss(ThingId thing, const Aim& aim) {
    Miss missed = aim.trouble.value_or(Miss{{}, "no sure way leads there"});
    if (frames() >= options_.most_frames) {
      missed.reason = "the walk ran out of frames";
      missed.stuck_at = pilot_->seen().spot;
    }
    missed.thing = thing;
    walk_.not_walked.push_back(std::move(missed));
  }

  void end_playthrough() {
    walk_.frames += pilot_->frames();
    walk_.playthroughs.push_back(std::move(*pilot_).finish());
  }

  Walk finish() {
    end_playthrough();
    return std::move(walk_);
  }

  const Sim& origin_;
  const Web& web_;
  const WalkOptions& options_;
  Places ends_;
  walking::Planner planner_;
  Standing beginning_;
  Walk walk_;
  Places wanted_;
  std::map<const Place*, Aim> aims_;
  std::vector<Ban> strikes_;
  std::optional<Miss> last_ban_;

  std::optional<walking::Pilot> pilot_;
  /// Whether one of several starts has been picked.
  bool chosen_ = false;
  std::vector<Vec3> place_bans_;
  /// For want of a way from where the body is now.
  std::vector<Ban> banned_here_;
  unsigned nudges_ = 0;
  /// Ways in a row that took no step.
  std::uint32_t dawdles_ = 0;
  /// The frame at which a step was last refused, and the steps that lead up to it from there.
  std::optional<std::pair<std::uint64_t, std::vector<Step>>> approach_;
};

}  // namespace

Result<Walk> walk(const Level& level, const Web& web, const WalkOptions& options) {
  const About& about = level.about();
  if (!about.doubts.empty()) return refused(about.doubts.front());
  if (!web.start()) return refused("no start was found");
  const Result<std::unique_ptr<Sim>> sim = level.play(web);
  if (!sim) return sim.error();
  return Walker(**sim, web, options).tour(about.waivers);
}

Walk walk(const Sim& sim, const Web& web, const WalkOptions& options) {
  if (!web.start()) return refused("no start was found");
  return Walker(sim, web, options).tour({});
}

Walk replay(const Sim& sim, const Web& web, const Plan& plan, const WalkOptions& options) {
  if (!web.start()) return refused("no start was found");
  return Walker(sim, web, options).replay(plan);
}

}  // namespace wend
