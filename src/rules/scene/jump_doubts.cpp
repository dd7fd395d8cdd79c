// The legs for jumps that the body has not made, and the doubts that say what they would take.

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "rules/scene/causes.hpp"
#include "rules/scene/doubts.hpp"
#include "scene/nav/jump_links.hpp"
#include <wend/search/best_first.hpp>

namespace wend::scene {
namespace {

/// Of jumps that are measured to find the easiest way.
constexpr std::size_t most_measured_jumps = 2000;

double rounded_up(double length) { return std::ceil(length * 10 - 1e-6) / 10; }

/// The least jump that clears each of some hurdles, with a little to spare.
std::string jump_lines_for(std::span<const Hurdle> hurdles, const BodyMetrics& metrics) {
  double height = metrics.height / 4;
  for (const Hurdle& hurdle : hurdles)
    height = std::max(height, 1.2 * hurdle.rise + metrics.radius / 4);
  double across = 4 * metrics.radius;
  for (const Hurdle& hurdle : hurdles) {
    // A jump that lands higher has used only some of its length.
    const double share = (1 + std::sqrt(1 - std::max(hurdle.rise, 0.0) / height)) / 2;
    across = std::max(across, 2 * metrics.radius + 1.15 * (hurdle.across - metrics.radius) / share);
  }
  return cat("jump_height = ", rounded_up(height), "\njump_across = ", rounded_up(across), "\n");
}

}  // namespace

void DoubtBuilder::note_reach(const Touch& touch, NodeId aloft, Vec3 at) {
  note_use(touch, aloft, at);
  jump_legs_.back().place = static_cast<std::uint32_t>(web_.places().size());
}

void DoubtBuilder::note_use(const Touch& touch, NodeId aloft, Vec3 at) {
  jump_legs_.push_back({node(touch.node), aloft, touch.from, at, nowhere, touch.doors, true});
}

Moves DoubtBuilder::moves_with_jumps() const {
  Moves all = data_.moves();
  for (const JumpLeg& leg : jump_legs_) all.emplace_back(leg.from.index(), leg.to.index());
  return all;
}

// A jump to where the body may get anyway, past no lock, would only hide the real doubt.
void DoubtBuilder::keep_new_jumps() {
  Moves unlocked;
  for (std::size_t i = 0; i < web_.legs().size(); ++i) {
    const Leg& leg = web_.legs()[i];
    if (data_.leg_moves[i].doors.empty() && leg.guard.empty())
      unlocked.emplace_back(leg.from.index(), leg.to.index());
  }
  const search::Lists next(web_.nodes().size(), unlocked);
  std::stable_sort(jump_legs_.begin(), jump_legs_.end(),
                   [](const JumpLeg& a, const JumpLeg& b) { return a.from < b.from; });
  std::vector<JumpLeg> kept;
  std::vector<bool> reached;
  for (std::size_t i = 0; i < jump_legs_.size(); ++i) {
    const JumpLeg& leg = jump_legs_[i];
    const auto from = static_cast<std::uint32_t>(leg.from.index());
    if (i == 0 || jump_legs_[i - 1].from != leg.from) reached = reached_from(next, {&from, 1});
    const std::span<const NodeId> ends =
        leg.place == nowhere ? std::span(&leg.to, 1) : std::span(web_.places()[leg.place].nodes);
    if (std::any_of(ends.begin(), ends.end(), [&](NodeId end) { return reached[end.index()]; }))
      continue;
    if (leg.doors.empty() && !is_a_long_fall(leg)) reached[leg.to.index()] = true;
    kept.push_back(leg);
  }
  jump_legs_ = std::move(kept);
}

// A jump that nobody has stated may help a level, but leads into no dead end of its own. A stated
// one may, if there is ground to be stuck on.
void DoubtBuilder::keep_useful_jumps() {
  std::vector<std::uint32_t> wanted;
  for (const NodeId end : nodes_that_matter()) wanted.push_back(end.index());
  for (std::uint32_t i = 0; i < web_.nodes().size() && data_.jump.always; ++i) {
    if (web_.nodes()[i].size > 0) wanted.push_back(i);
  }
  const std::vector<bool> useful =
      reached_from(search::Lists(web_.nodes().size(), reversed(moves_with_jumps())), wanted);
  std::erase_if(jump_legs_, [&](const JumpLeg& leg) { return !useful[leg.to.index()]; });
}

bool DoubtBuilder::is_a_long_fall(const JumpLeg& leg) const {
  return leg.at.y - leg.lands.y > graph_.setting.metrics.body.drop;
}

Hurdle DoubtBuilder::hurdle_of(const JumpLeg& leg) const {
  const BodyMetrics& metrics = graph_.setting.metrics;
  if (leg.touches && !is_a_long_fall(leg)) {
    const Vec3 step = {0, metrics.step, 0};
    const std::optional<Hit> ground = graph_.solids.cast(leg.at + step, leg.at - step, false);
    const double rise =
        std::max(0.0, leg.lands.y - (ground ? ground->at : leg.at).y - metrics.height);
    const double across = length(flat(leg.lands - leg.at));
    return {Hurdle::Kind::ledge, leg.lands, across < 2 * metrics.radius ? 0 : across, rise};
  }
  return hurdle_between(graph_, leg.at, leg.lands)
      .value_or(Hurdle{is_a_long_fall(leg) ? Hurdle::Kind::fall : Hurdle::Kind::gap, leg.at,
                       length(flat(leg.lands - leg.at)), leg.lands.y - leg.at.y});
}

// To a place that ends play, or else out of a trap, or else to any other place.
DoubtBuilder::Quest DoubtBuilder::quest() const {
  const std::size_t count = web_.nodes().size();
  const auto start = static_cast<std::uint32_t>(web_.start().index());
  const std::vector<bool> reached = reached_from(search::Lists(count, data_.moves()), {&start, 1});
  std::array<std::vector<std::uint32_t>, 2> missed;
  std::vector<std::uint32_t> havens;
  for (const Place& place : web_.places()) {
    const bool is_reached =
        ranges::any_of(place.nodes, [&](NodeId end) { return reached[end.index()]; });
    for (const NodeId end : place.nodes) {
      if (!is_reached) missed[place.ends_play() ? 0 : 1].push_back(end.index());
      if (is_reached && place.ends_play()) havens.push_back(end.index());
    }
  }
  if (havens.empty() && !missed[0].empty()) return {start, missed[0]};
  if (havens.empty() && !missed[1].empty()) return {start, missed[1]};
  if (havens.empty()) havens = homes();
  const std::vector<bool> free =
      reached_from(search::Lists(count, reversed(data_.moves())), havens);
  std::optional<std::uint32_t> pit;
  for (const JumpLeg& leg : jump_legs_) {
    const std::uint32_t from = leg.from.index();
    if (reached[from] && !free[from] && (!pit || web_[leg.from].size > web_.nodes()[*pit].size))
      pit = from;
  }
  return pit ? Quest{*pit, havens} : Quest{start, missed[1]};
}

std::vector<const DoubtBuilder::JumpLeg*> DoubtBuilder::easiest_jumps(const Quest& quest) const {
  const std::size_t count = web_.nodes().size();
  const search::Lists next(count, data_.moves());
  Moves leaving;
  for (std::uint32_t i = 0; i < jump_legs_.size(); ++i)
    leaving.emplace_back(jump_legs_[i].from.index(), i);
  const search::Lists jumps(count, leaving);
  const BodyMetrics& metrics = graph_.setting.metrics;
  search::BestFirst<double, const JumpLeg*> search;
  search.reset(count);
  search.add_source(quest.from);
  std::size_t measured = 0;
  while (const std::optional<std::uint32_t> node = search.pop()) {
    if (ranges::contains(quest.to, *node)) {
      std::vector<const JumpLeg*> way;
      for (std::uint32_t at = *node; at != quest.from; at = search.parent(at)) {
        if (search.data(at) != nullptr) way.push_back(search.data(at));
      }
      return way;
    }
    const double cost = search.cost(*node);
    for (const std::uint32_t to : next[*node]) search.offer(to, *node, cost);
    for (const std::uint32_t i : jumps[*node]) {
      const JumpLeg& leg = jump_legs_[i];
      if (search.is_closed(leg.to.index())) continue;
      const double effort = ++measured > most_measured_jumps ? effort_of(metrics, leg.at, leg.lands)
                                                             : effort_of(metrics, hurdle_of(leg));
      // Several easy jumps ask less of the body than one hard one. A jump that only touches a place
      // is a last resort, since it says nothing of where the body lands.
      const double price = effort * effort * effort + (leg.touches ? 1e15 : metrics.skin);
      search.offer(leg.to.index(), *node, cost + price, 0, &leg);
    }
  }
  return {};
}

// Of jumps that no place or trap calls for, one into a trap is the likeliest to matter.
const DoubtBuilder::JumpLeg& DoubtBuilder::likeliest_of(
    std::span<const JumpLeg* const> legs) const {
  const auto rank = [&](const JumpLeg* leg) {
    const auto is_set = [](const std::vector<bool>& flags, NodeId node) {
      return node.index() < flags.size() && flags[node.index()];
    };
    return std::tuple(is_set(reached_, leg->from), !is_set(free_, leg->to), web_[leg->to].size,
                      web_[leg->from].size);
  };
  return **std::max_element(legs.begin(), legs.end(),
                            [&](const JumpLeg* a, const JumpLeg* b) { return rank(a) < rank(b); });
}

Remedy DoubtBuilder::body_remedy(const std::string& when, const std::string& lines) const {
  const bool has_table = data_.map.jump->source == Jump::Source::body_table;
  return {has_table ? when + ", under [body]" : when, has_table ? lines : "[body]\n" + lines};
}

DoubtId DoubtBuilder::doubt_about_any_jump(std::span<const JumpLeg* const> legs) {
  const BodyMetrics& metrics = graph_.setting.metrics;
  const Quest wanted = quest();
  std::vector<const JumpLeg*> way = easiest_jumps(wanted);
  if (way.empty()) way = {&likeliest_of(legs)};
  std::vector<Hurdle> hurdles;
  Hurdle most;
  for (const JumpLeg* leg : way) {
    const Hurdle& hurdle = hurdles.emplace_back(hurdle_of(*leg));
    most = {.across = std::max(most.across, hurdle.across),
            .rise = std::max(most.rise, hurdle.rise)};
  }
  const Hurdle hardest = *std::max_element(
      hurdles.begin(), hurdles.end(),
      [&](const auto& a, const auto& b) { return effort_of(metrics, a) < effort_of(metrics, b); });
  const bool falls = hardest.kind == Hurdle::Kind::fall;
  const bool is_overhead = ranges::contains(way, hardest.at, &JumpLeg::lands);
  std::vector<std::string> sizes;
  if (most.rise > metrics.radius / 16) sizes.push_back(length_text(most.rise) + " high");
  if (most.across > metrics.radius / 16 || sizes.empty())
    sizes.push_back(length_text(most.across) + " far");
  std::string text =
      falls ? cat("is ", name_of(hardest), ", and nothing says whether the body survives that")
            : cat("would have to be ", join(sizes, " and "),
                  is_overhead ? "" : " to clear " + name_of(hardest),
                  way.size() > 1 ? " and the rest of the way" : "",
                  ", and nothing says whether the body can jump");
  const search::Lists next(web_.nodes().size(), data_.moves());
  const auto squeezes = squeezes_from(graph_, {data_.web_node_of, next}, wanted.from);
  const auto end =
      ranges::find_if(wanted.to, [&](std::uint32_t node) { return squeezes[node].has_value(); });
  if (end != wanted.to.end())
    text += cat("; on foot the way is cut by ", describe(*squeezes[*end], data_));
  std::string lines = jump_lines_for(hurdles, metrics);
  if (falls) lines += cat("drop = ", rounded_up(metrics.height - hardest.rise), "\n");
  return web_.add(Doubt{data_.add_spot("jump", falls ? "a long fall" : "a jump", hardest.at),
                        std::move(text),
                        {body_remedy("if the body cannot jump", "jump_height = 0\n"),
                         body_remedy("if it can, with its own figures in place of these", lines)}});
}

DoubtId DoubtBuilder::doubt_about_close_jump(std::span<const JumpLeg* const> legs) {
  const std::vector<const JumpLeg*> way = easiest_jumps(quest());
  const auto needed =
      ranges::find_if(way, [&](const JumpLeg* leg) { return ranges::contains(legs, leg); });
  const JumpLeg& leg = needed != way.end() ? **needed : likeliest_of(legs);
  const Hurdle hurdle = hurdle_of(leg);
  const Jump& jump = *data_.map.jump;
  const double drop = graph_.setting.metrics.body.drop;
  if (is_a_long_fall(leg) && data_.jump.drop > drop) {
    return web_.add(Doubt{data_.add_spot("jump", "a long fall", hurdle.at),
                          cat("is one of ", length_text(-hurdle.rise),
                              ", and nothing says whether the body survives that"),
                          {body_remedy(cat("if a fall of more than ", length_text(drop), " kills"),
                                       cat("drop = ", length_text(drop), "\n")),
                           body_remedy("if no fall does", "drop = 100000\n")}});
  }
  const std::string over = leg.touches ? "" : cat("has to clear ", name_of(hurdle), ", and ");
  return web_.add(
      Doubt{data_.add_spot("jump", "a jump", hurdle.at),
            cat(over, jump.across ? "is too near the body's limits for wend to make or rule out"
                                  : "may be too far, since jump_across is not given")});
}

void DoubtBuilder::add_unbounded_jumps() {
  const ThingId thing = web_.add(Thing{"jump", "a jump", {data_.map.file}, {}, data_.map.name});
  Doubt vast{thing, "may lead anywhere, since the scene is too vast to search for jumps"};
  if (!data_.jump.always)
    vast.remedies = {body_remedy("if the body cannot jump", "jump_height = 0\n")};
  const DoubtId doubt = web_.add(std::move(vast));
  const std::set<NodeId> ends = nodes_that_matter();
  const NodeId aloft = web_.add(Node{{}, 0});
  for (const std::uint32_t any : std::set(data_.web_node_of.begin(), data_.web_node_of.end()))
    add_leg(NodeId(any), aloft, doubt);
  for (const NodeId end : ends) add_leg(aloft, end, doubt);
  // One that the body is known to have may also lead into a trap.
  if (data_.jump.always) {
    web_.add(Place{PlaceKind::puzzle,
                   thing,
                   {web_.start()},
                   "whether a jump can lead into a trap, since the scene is too vast to search for "
                   "jumps; if that is "
                   "known, add a [[waiver]] of softlock for the subject \"jump\""});
  }
}

// A body has a jump or has none, so jumps that nobody has stated all hang on one doubt. Of stated
// ones, those out of a pit must not stand or fall with those into it.
void DoubtBuilder::add_jumps() {
  if (!data_.map.jump) return;
  if (!graph_.jumps_bounded) return add_unbounded_jumps();
  for (const DoubtedJump& jump : graph_.jumps)
    jump_legs_.push_back(
        {node(jump.from), node(jump.to), jump.at, jump.lands, nowhere, jump.doors});
  keep_new_jumps();
  keep_useful_jumps();
  std::array<std::vector<const JumpLeg*>, 3> groups;
  for (const JumpLeg& leg : jump_legs_) {
    const bool leaves_a_pit =
        leg.from.index() < free_.size() && !free_[leg.from.index()] && web_[leg.from].size > 0;
    groups[!data_.jump.always ? 0 : is_a_long_fall(leg) ? 1 : leaves_a_pit ? 2 : 0].push_back(&leg);
  }
  std::array<DoubtId, 3> doubts;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    if (!groups[i].empty())
      doubts[i] =
          data_.jump.always ? doubt_about_close_jump(groups[i]) : doubt_about_any_jump(groups[i]);
  }
  for (std::size_t i = 0; i < groups.size(); ++i) {
    for (const JumpLeg* leg : groups[i]) {
      const ThingId thing = data_.add_spot("jump", "a jump", leg->at);
      add_leg(leg->from, leg->to, doubts[i], leg->doors, thing);
      if (leg->place != nowhere && !web_.places()[leg->place].ends_play())
        add_leg(leg->to, leg->from, doubts[i], {}, thing);
    }
  }
}

}  // namespace wend::scene
