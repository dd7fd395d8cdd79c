#include "report/html/sheets.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "base/ranges.hpp"
#include "report/inks.hpp"
#include "text/unicode.hpp"

namespace wend::report {
namespace {

class SheetCutter {
 public:
  SheetCutter(const Checked& checked, Canvas& canvas)
      : checked_(checked),
        canvas_(canvas),
        picture_(canvas.picture()),
        sheets_(canvas.sheets().size()) {
    made_.is_reached.resize(picture_.panes.size());
  }

  Sheets cut() && {
    for (const Shape& shape : picture_.shapes) {
      if (!shape.points.empty()) add(shape);
    }
    if (ranges::none_of(picture_.shapes, [](const Shape& shape) {
          return shape.ink == Ink::leg || shape.ink == Ink::arc;
        }))
      add_web();
    for (std::size_t i = 0; i < picture_.panes.size(); ++i) add_pane(i);
    PageJson anchors = PageJson::array();
    for (const Anchor& anchor : picture_.anchors) {
      const auto [x, y] = canvas_.whole(anchor.drawn);
      const auto brief = [](double number) { return std::round(number * 100) / 100 + 0.0; };
      anchors.push_back({x, y, brief(anchor.at.x), brief(anchor.at.y), brief(anchor.at.z)});
    }
    made_.drawings.reserve(sheets_.size());
    for (const Sheet& sheet : sheets_) {
      made_.drawings.push_back({{"fills", sheet.fills},
                                {"strokes", sheet.strokes},
                                {"arrows", sheet.arrows},
                                {"marks", sheet.marks},
                                {"texts", sheet.texts},
                                {"panes", sheet.panes},
                                {"anchors", anchors}});
    }
    return std::move(made_);
  }

 private:
  using Form = Shape::Form;

  struct Sheet {
    std::map<std::string, std::string> fills;
    std::map<std::string, std::string> strokes;
    std::vector<PageJson> arrows;
    std::vector<PageJson> marks;
    std::vector<PageJson> texts;
    std::vector<PageJson> panes;
  };

  void add(const Shape& shape) {
    const Vec2 at = shape.form == Form::polygon ? middle_of(shape.points) : shape.points.front();
    Sheet& sheet = sheets_[canvas_.sheet_at(at)];
    const auto [x, y] = canvas_.whole(at);
    if (shape.form == Form::polygon) {
      const std::string fill(fill_of(shape, checked_.report));
      sheet.fills[fill] += canvas_.path_of(clockwise(shape.points)) + "z";
      if (canvas_.has_maps() && fill != "wall" && fill != "unreached")
        made_.is_reached[canvas_.map_at(at)] = true;
    } else if (shape.form == Form::line) {
      // A leg has two ends. A longer outline in a leg's ink is a scene's float zone or send-back.
      const bool zone =
          shape.points.size() > 2 && (shape.ink == Ink::leg || shape.ink == Ink::severed);
      sheet.strokes[zone ? "zone" : std::string(stroke_of(shape))] += canvas_.path_of(shape.points);
    } else if (shape.form == Form::arrow) {
      const auto [to_x, to_y] = canvas_.whole(shape.points.back());
      sheet.arrows.push_back({x, y, to_x, to_y, shape.ink == Ink::warp});
    } else if (shape.form == Form::mark) {
      sheet.marks.push_back({x, y, symbol_of(shape.ink), printable(shape.text)});
      if (shape.points.size() > 1) add_landing(shape, sheet.marks.back());
    } else if (shape.ink != Ink::caption || !canvas_.has_maps()) {
      sheet.texts.push_back({x, y, printable(shape.text)});
    }
  }

  void add_landing(const Shape& warp, PageJson& mark) {
    mark.push_back(canvas_.whole(warp.points.back()));
    const std::size_t from = canvas_.map_at(warp.points.front());
    const std::size_t to = canvas_.map_at(warp.points.back());
    if (from != to) made_.links.emplace(from, to);
  }

  void add_pane(std::size_t index) {
    const Pane& pane = picture_.panes[index];
    const auto vectors = [&](std::span<const Vec2> all) {
      PageJson json = PageJson::array();
      for (const Vec2 each : all)
        json.push_back(PageJson::array({each.x * canvas_.scale(), each.y * canvas_.scale()}));
      return json;
    };
    sheets_[pane.sheet].panes.push_back({{"index", index},
                                         {"box", canvas_.json_of({pane.low, pane.high})},
                                         {"origin", canvas_.exact(pane.origin)},
                                         {"axes", vectors(pane.axes)},
                                         {"staggers", vectors(pane.staggers)}});
  }

  // A node is shown on the piece of its floor that is nearest to the middle of them all.
  [[nodiscard]] std::vector<std::optional<Vec2>> node_places() const {
    const Web& web = checked_.web;
    std::vector<std::vector<Vec2>> pieces(web.nodes().size());
    for (const Shape& shape : picture_.shapes) {
      if (shape.node && !shape.points.empty())
        pieces[shape.node.index()].push_back(middle_of(shape.points));
    }
    std::vector<std::optional<Vec2>> places(pieces.size());
    for (std::size_t node = 0; node < pieces.size(); ++node) {
      if (pieces[node].empty()) continue;
      const Vec2 middle = middle_of(pieces[node]);
      places[node] = *std::min_element(
          pieces[node].begin(), pieces[node].end(),
          [&](Vec2 a, Vec2 b) { return length(a - middle) < length(b - middle); });
    }
    // One without floor stands at what is crossed to get there.
    for (const Leg& leg : web.legs()) {
      if (leg.thing && !places[leg.to.index()])
        places[leg.to.index()] = picture_.things[leg.thing.index()];
    }
    return places;
  }

  // For a picture that does not draw its own legs.
  void add_web() {
    const std::vector<std::optional<Vec2>> places = node_places();
    std::set<std::tuple<NodeId, NodeId, bool>> drawn;
    std::set<NodeId> dotted;
    for (const Leg& leg : checked_.web.legs()) {
      const std::optional<Vec2>& from = places[leg.from.index()];
      const std::optional<Vec2>& to = places[leg.to.index()];
      const auto [low, high] = std::minmax(leg.from, leg.to);
      if (!from || !to || !drawn.emplace(low, high, leg.sure).second) continue;
      const std::size_t sheet = canvas_.sheet_at(*from);
      if (canvas_.sheet_at(*to) != sheet) continue;
      std::map<std::string, std::string>& paths = sheets_[sheet].strokes;
      paths[leg.sure ? "link" : "doubt"] += canvas_.path_of(std::vector{*from, *to});
      if (dotted.insert(leg.from).second)
        paths["node"] += canvas_.path_of(std::vector{*from, *from});
      if (dotted.insert(leg.to).second) paths["node"] += canvas_.path_of(std::vector{*to, *to});
    }
  }

  const Checked& checked_;
  Canvas& canvas_;
  const Picture& picture_;
  std::vector<Sheet> sheets_;
  Sheets made_;
};

}  // namespace

Sheets sheets_of(const Checked& checked, Canvas& canvas) {
  return SheetCutter(checked, canvas).cut();
}

}  // namespace wend::report
