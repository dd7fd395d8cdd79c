#include "report/html/plays.hpp"

#include <algorithm>

#include "report/inks.hpp"
#include "text/unicode.hpp"

namespace wend::report {
namespace {

bool are_alike(const Plan& a, const Plan& b) {
  return std::equal(a.steps.begin(), a.steps.end(), b.steps.begin(), b.steps.end(),
                    [](Step x, Step y) { return x.leg == y.leg && x.action == y.action; });
}

/// Each frame as a move from the last, which takes a few digits.
std::vector<std::int64_t> moves_along(const Canvas& canvas, std::span<const Vec2> points) {
  std::vector<std::int64_t> moves;
  Canvas::Point last;
  for (const Vec2 point : points) {
    const Canvas::Point next = canvas.whole(point);
    moves.insert(moves.end(), {next.first - last.first, next.second - last.second});
    last = next;
  }
  return moves;
}

/// The first frame from `first` on at which the body is about as near to a place as it ever gets.
std::size_t frame_at(std::span<const Vec2> points, std::size_t first, Vec2 place, double unit) {
  const auto distance = [&](std::size_t frame) { return length(points[frame] - place); };
  double least = distance(first);
  for (std::size_t frame = first; frame < points.size() && least > unit / 4; ++frame)
    least = std::min(least, distance(frame));
  while (distance(first) > least + unit / 2) ++first;
  while (first + 1 < points.size() && distance(first + 1) < distance(first)) ++first;
  return first;
}

}  // namespace

const Sim* Plays::sim() {
  if (!sim_) sim_ = checked_.level->play(checked_.web);
  return *sim_ ? (**sim_).get() : nullptr;
}

PageJson Plays::of(const Playthrough& play) {
  const std::vector<Vec2> points =
      sim() != nullptr ? sim()->on_picture(play.spots) : std::vector<Vec2>();
  if (points.empty()) return {};
  PageJson json = {{"landings", breaks_in(play, points)}, {"decisions", PageJson::array()}};
  json["trails"].push_back(moves_along(canvas_, points));
  const std::vector<Pane>& panes = canvas_.picture().panes;
  for (std::size_t view = 1; view < panes.size() && !canvas_.has_maps(); ++view) {
    std::vector<Vec2> seen;
    seen.reserve(play.spots.size());
    for (const Spot& spot : play.spots) seen.push_back(panes[view].place(spot.at));
    json["trails"].push_back(moves_along(canvas_, seen));
  }
  for (const Decision& decision : play.decisions)
    json["decisions"].push_back(PageJson::array({decision.frame, printable(decision.text)}));
  return json;
}

PageJson Plays::way_into(const Finding& finding) {
  if (finding.witness.steps.empty()) return {};
  const Walk* walk = nullptr;
  for (const Replayed& replayed :
       walked_ != nullptr ? walked_->replays : std::span<const Replayed>()) {
    if (are_alike(replayed.finding.witness, finding.witness)) walk = &replayed.walk;
  }
  Walk fresh;
  if (walk == nullptr) {
    if (--replays_left_ < 0 || sim() == nullptr) return {};
    fresh = replay(*sim(), checked_.web, finding.witness, {.most_frames = 200'000});
    walk = &fresh;
  }
  if (!walk->walked() || walk->playthroughs.empty()) return {};
  const Playthrough& play = walk->playthroughs.back();
  PageJson json = of(play);
  if (json.is_null()) return json;
  const std::vector<Vec2> points = sim()->on_picture(play.spots);
  const Picture& picture = canvas_.picture();
  std::vector<std::size_t> frames;
  std::size_t frame = 0;
  for (const Event& event : finding.witness.events) {
    if (event.thing && checked_.web[event.thing].has_position)
      frame = frame_at(points, frame, picture.things[event.thing.index()], picture.unit);
    frames.push_back(frame);
  }
  json["steps"] = frames;
  return json;
}

}  // namespace wend::report
