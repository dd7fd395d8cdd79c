// A checked level as an SVG drawing, with its plan, findings and legend.
#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/text.hpp"
#include "geom/polygon.hpp"
#include "report/doubts.hpp"
#include "report/inks.hpp"
#include "report/report.hpp"
#include "text/unicode.hpp"

namespace wend::report {
namespace {

using Form = Shape::Form;

// Blue against orange, with a pattern and a symbol for each meaning, so that nothing rests on
// telling red from green.
constexpr std::string_view preamble = R"svg(<style>
text{font-family:DejaVu Sans,Verdana,sans-serif;fill:#1c2430}
.wall{fill:#39424e}.unsolved{fill:#eceff3}.unreached{fill:url(#dots)}.reached{fill:#cfe5f7;stroke:#cfe5f7;stroke-width:.4}
.risky{fill:#fbe6b5}.doubted{fill:#e6d9f5;stroke:#e6d9f5;stroke-width:.4}.trapped{fill:url(#stripes)}
.line{fill:none;stroke:#39424e;stroke-width:3;stroke-linecap:round}
.outline{fill:none;stroke:#7d93a8;stroke-width:.7}.leg{fill:none;stroke:#5b86ad;stroke-width:.5;opacity:.6}
.severed{fill:none;stroke:#d11a1a;stroke-width:1.2;stroke-dasharray:4 3}
.barrier{fill:#9c6030;fill-opacity:.25;stroke:#4a2a10;stroke-width:1.2}
.halo{stroke:#fff;stroke-width:3;stroke-linejoin:round;paint-order:stroke}
.arrow{fill:none;stroke:#1c2430;stroke-width:1.5;marker-end:url(#head)}
.jump{stroke:#7a3fb0;stroke-dasharray:4 3;opacity:.7}
.walk{fill:none;stroke:#c2185b;stroke-width:1.3;stroke-linejoin:round}
.ring{fill:none;stroke:#c2410c;stroke-width:2.5}
.step circle{fill:#fff;stroke:#1c2430}.step text{font-size:9px;font-weight:bold;text-anchor:middle}
</style>
<defs>
<pattern id="dots" width="8" height="8" patternUnits="userSpaceOnUse"><rect width="8" height="8" fill="#e4e4e4"/><circle cx="4" cy="4" r="1" fill="#999"/></pattern>
<pattern id="stripes" width="6" height="6" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><rect width="6" height="6" fill="#f9b478"/><rect width="2" height="6" fill="#d9691a"/></pattern>
<marker id="head" viewBox="0 0 6 6" refX="5" refY="3" markerWidth="4" markerHeight="4" orient="auto"><path d="M0 0L6 3L0 6z" fill="#1c2430"/></marker>
<g id="start"><circle r="6" fill="#0b63ce" stroke="#fff" stroke-width="1.5"/></g>
<g id="exit"><rect x="-7" y="-7" width="14" height="14" fill="#fff" stroke="#111"/><path d="M-7-7h7v14h7v-7h-14z" fill="#111"/></g>
<g id="item"><path d="M0-6L5 0L0 6L-5 0z" fill="#0e9384" stroke="#fff"/></g>
<g id="place"><circle r="4.5" fill="#f5c211" stroke="#1c2430" stroke-width="1.5"/></g>
<g id="hidden"><circle r="8.5" fill="none" stroke="#7a3fb0" stroke-width="2"/></g>
<g id="key"><path d="M-1 0h8v4M3 0v3" fill="none" stroke="#7a5200" stroke-width="2"/><circle cx="-3.5" r="3.5" fill="#f5c211" stroke="#7a5200" stroke-width="1.5"/></g>
<g id="door"><rect x="-7" y="-7" width="14" height="14" fill="#9c6030" stroke="#4a2a10"/><path d="M0-3v6" stroke="#fff" stroke-width="2"/></g>
<g id="ice"><path d="M-5 1L1-5M-2 5L5-2" stroke="#2a9fd6" stroke-width="1.5"/></g>
<g id="block"><path d="M-6-6h12v12h-12zl12 12M6-6l-12 12" fill="#d9b98a" stroke="#4a2a10" stroke-width="1.2"/></g>
<g id="switch"><path d="M0-6L6 5H-6z" fill="#d1459b" stroke="#fff"/></g>
<g id="warp"><circle r="5.5" fill="#fff" stroke="#7a3fb0" stroke-width="2.5"/><circle r="1.5" fill="#7a3fb0"/></g>
</defs>
)svg";

constexpr std::string_view side_on_style = R"svg(<style>
.platform{fill:none;stroke:#8a5426;stroke-width:2.5}.ladder{fill:none;stroke:#8a5426;stroke-width:1.2;stroke-dasharray:2 2}
.hazard{fill:#d11a1a;fill-opacity:.3;stroke:#d11a1a}.water{fill:#2a9fd6;fill-opacity:.2;stroke:#2a9fd6;stroke-dasharray:6 2}
.spring{fill:#0e9384;fill-opacity:.4;stroke:#0e9384;stroke-width:1.5}.arc{fill:none;stroke:#2f6fb3;stroke-width:.8;opacity:.7}
</style>
)svg";

constexpr double pixels_in_a_unit = 16;
constexpr double screenful = 1200;
constexpr double margin = 20;
constexpr double line_height = 17;
constexpr double least_width = 620;

std::string escaped(std::string_view text) {
  std::string out;
  for (const char c : printable(text)) {
    out += c == '&'   ? "&amp;"
           : c == '<' ? "&lt;"
           : c == '>' ? "&gt;"
           : c == '"' ? "&quot;"
                      : std::string(1, c);
  }
  return out;
}

class SvgWriter {
 public:
  explicit SvgWriter(const Checked& checked)
      : checked_(checked), report_(checked.report), picture_(checked.level->picture()) {
    std::vector<Vec2> points = {};
    for (const Shape& shape : picture_.shapes)
      points.insert(points.end(), shape.points.begin(), shape.points.end());
    const Box2 box = points.empty() ? Box2{} : bounds_of(points);
    const double span = std::max(box.high.x - box.low.x, box.high.y - box.low.y) / picture_.unit;
    shrink_ = std::clamp(std::round(10 * screenful / (pixels_in_a_unit * span + 1)) / 10, 0.5, 1.0);
    scale_ = shrink_ * pixels_in_a_unit / picture_.unit;
    origin_ = Vec2{margin, 2.5 * margin} - box.low * scale_;
    width_ = std::max(least_width, (box.high.x - box.low.x) * scale_ + 2 * margin);
    bottom_ = on_page(box.high).y + line_height;
  }

  std::string write(std::span<const std::vector<Vec2>> trails) && {
    const About& about = checked_.level->about();
    const std::string title = escaped(cat(about.name, ": ", name_of(report_.verdict)));
    body_ += cat("<text x=\"", margin, R"(" y="26" font-size="16" font-weight="bold">)", title,
                 "</text>\n");
    if (shrink_ < 1) {
      body_ += cat("<style>.line{stroke-width:", 2.5 * shrink_, "}</style>\n");
    }
    const auto is_side_on = [](const Shape& shape) { return shape.ink >= Ink::platform; };
    if (std::any_of(picture_.shapes.begin(), picture_.shapes.end(), is_side_on))
      body_ += side_on_style;
    draw_areas();
    for (const std::vector<Vec2>& trail : trails) draw_trail(trail);
    for (const Shape& shape : picture_.shapes) draw_detail(shape);
    ring_findings();
    number_steps();
    write_legend();
    write_notes();
    const double width = std::ceil(width_);
    const double height = std::ceil(bottom_ + margin);
    return cat(R"(<svg xmlns="http://www.w3.org/2000/svg" )",
               R"(xmlns:xlink="http://www.w3.org/1999/xlink" width=")", width, "\" height=\"",
               height, "\" viewBox=\"0 0 ", width, " ", height, "\">\n<title>", title, "</title>\n",
               preamble, "<rect width=\"", width, "\" height=\"", height, "\" fill=\"#fff\"/>\n",
               body_, "</svg>\n");
  }

 private:
  [[nodiscard]] Vec2 on_page(Vec2 point) const {
    const Vec2 at = origin_ + point * scale_;
    return {std::round(at.x * 10) / 10, std::round(at.y * 10) / 10};
  }

  [[nodiscard]] std::string path_of(const Shape& shape) const {
    std::string path;
    for (const Vec2 point : shape.points) {
      const Vec2 at = on_page(point);
      path += cat(path.empty() ? "M" : "L", at.x, " ", at.y);
    }
    return path;
  }

  // Neighbours that look alike go in one path, which keeps the file small and leaves no seams.
  void draw_areas() {
    std::map<std::string_view, std::string> paths;
    const auto flush = [&](std::string_view name, std::string& path) {
      if (!path.empty())
        body_ += cat("<path class=\"", name, "\" d=\"", std::exchange(path, {}), "\"/>\n");
    };
    for (const Shape& shape : picture_.shapes) {
      if (shape.form != Form::polygon) continue;
      std::string& path = paths[fill_of(shape, report_)];
      path += path_of({.points = clockwise(shape.points)}) + "z";
      // Parsers refuse an attribute of many megabytes.
      if (path.size() > 500'000) flush(fill_of(shape, report_), path);
    }
    for (auto& [name, path] : paths) {
      flush(name, path);
      if (name != "unsolved") areas_.push_back(name);
    }
  }

  void draw_trail(const std::vector<Vec2>& trail) {
    strokes_.insert("walk");
    // In pieces, for the same reason.
    constexpr std::ptrdiff_t most = 20'000;
    for (auto first = trail.begin(); trail.end() - first > 1;) {
      const auto last = first + std::min(most, trail.end() - first);
      body_ += cat(R"(<path class="walk" d=")", path_of({.points = {first, last}}), "\"/>\n");
      first = last - 1;
    }
  }

  void draw_detail(const Shape& shape) {
    if (shape.form == Form::polygon || shape.points.empty()) return;
    const Vec2 at = on_page(shape.points.front());
    if (shape.form == Form::mark) {
      symbols_.insert(symbol_of(shape.ink));
      const std::string place = shrink_ < 1 ? cat("transform=\"translate(", at.x, " ", at.y,
                                                  ") scale(", std::max(shrink_, 0.7), ")\"")
                                            : cat("x=\"", at.x, "\" y=\"", at.y, "\"");
      body_ += cat("<use xlink:href=\"#", symbol_of(shape.ink), "\" ", place, "><title>",
                   escaped(shape.text), "</title></use>\n");
    } else if (shape.form == Form::text) {
      // A place's name may lie over anything.
      if (shape.ink == Ink::place) body_ += "<g class=\"halo\">";
      write_text(at, shape.text);
      if (shape.ink == Ink::place) body_ += "</g>";
    } else {
      if (shape.ink == Ink::leg || shape.ink == Ink::severed || shape.ink == Ink::barrier ||
          shape.ink >= Ink::platform)
        strokes_.insert(stroke_of(shape));
      body_ += cat("<path class=\"", stroke_of(shape), "\" d=\"", path_of(shape), "\"/>\n");
    }
  }

  void write_text(Vec2 at, std::string_view text) {
    body_ += cat("<text x=\"", at.x, "\" y=\"", at.y, R"(" font-size="12">)", escaped(text),
                 "</text>\n");
  }

  void ring(Vec2 place, std::string_view title) {
    const Vec2 at = on_page(place);
    body_ += cat(R"(<circle class="ring" cx=")", at.x, "\" cy=\"", at.y, R"(" r="13"><title>)",
                 escaped(title), "</title></circle>\n");
  }

  void ring_findings() {
    for (const Finding& finding : report_.findings) {
      if (const std::optional<Vec2> place = place_of(finding, checked_.web, picture_))
        ring(*place, finding.message);
    }
    for (const ThingId thing : report_.doubted)
      ring(picture_.things[thing.index()], cat("in doubt: ", checked_.web[thing].label));
  }

  void number_steps() {
    std::vector<Vec2> taken;
    for (std::size_t i = 0; i < report_.plan.events.size(); ++i) {
      const ThingId thing = report_.plan.events[i].thing;
      if (!thing) continue;
      Vec2 at = on_page(picture_.things[thing.index()]) + Vec2{9, -9};
      while (std::any_of(taken.begin(), taken.end(),
                         [&](Vec2 other) { return length(other - at) < 13; }))
        at.x += 7;
      taken.push_back(at);
      body_ +=
          cat(R"(<g class="step"><circle cx=")", at.x, "\" cy=\"", at.y, R"(" r="7"/><text x=")",
              at.x, "\" y=\"", at.y + 3, "\">", i + 1, "</text></g>\n");
    }
  }

  [[nodiscard]] std::string_view words_for(std::string_view name) const {
    for (const LegendEntry& entry : picture_.legend) {
      if (stroke_of({.form = Form::line, .ink = entry.ink}) == name) return entry.words;
    }
    return name;
  }

  void write_legend() {
    double x = margin;
    const auto entry = [&](std::string_view name, bool is_area) {
      const std::string_view words = name == "doubted" ? "in doubt" : words_for(name);
      const double length = 32 + 7.0 * static_cast<double>(words.size());
      if (x + length > width_ - margin) {
        x = margin;
        bottom_ += line_height + 4;
      }
      body_ += is_area ? cat("<rect class=\"", name, "\" x=\"", x, "\" y=\"", bottom_ - 7,
                             "\" width=\"14\" height=\"14\"/>\n")
                       : cat("<use xlink:href=\"#", name, "\" x=\"", x + 7, "\" y=\"", bottom_,
                             "\"/>\n");
      write_text({x + 19, bottom_ + 4}, words);
      x += length;
    };
    for (const std::string_view area : areas_) entry(area, true);
    for (const std::string_view stroke : strokes_) entry(stroke, true);
    for (const std::string_view symbol : symbols_) entry(symbol, false);
    bottom_ += line_height;
  }

  void write_notes() {
    std::vector<std::string> notes;
    if (report_.verdict == Verdict::unknown) notes = report_.reasons;
    for (const Remedy& remedy : report_.remedies) {
      notes.push_back(heading_of(remedy));
      for (const std::string_view line : lines_of(remedy.lines)) notes.emplace_back(line);
    }
    if (checked_.cut_short()) notes.push_back(cat(cut_short_text, ": ", cut_short_fix));
    for (std::size_t i = 0; i < report_.plan.events.size(); ++i)
      notes.push_back(cat(i + 1, ". ", report_.plan.events[i].text));
    notes.insert(notes.end(), report_.notes.begin(), report_.notes.end());
    for (const Finding& finding : report_.findings)
      notes.push_back(cat(name_of(finding.severity), ": ", finding.message));
    const auto room = static_cast<std::size_t>((width_ - 2 * margin) / 6.8);
    for (const std::string& note : notes) {
      std::string line;
      for (const std::string_view word : split(note, " ")) {
        if (!line.empty() && line.size() + word.size() > room) {
          write_text({margin, bottom_ += line_height}, std::exchange(line, {}));
        }
        line += cat(line.empty() ? "" : " ", word);
      }
      write_text({margin, bottom_ += line_height}, line);
    }
  }

  const Checked& checked_;
  const Report& report_;
  Picture picture_;
  /// Below 1 for a level that would not fit on a screen.
  double shrink_ = 1;
  double scale_ = 1;
  Vec2 origin_;
  double width_ = 0;
  double bottom_ = 0;
  std::vector<std::string_view> areas_;
  std::set<std::string_view> strokes_;
  std::set<std::string_view> symbols_;
  std::string body_;
};

}  // namespace

std::string svg(const Checked& checked, std::span<const std::vector<Vec2>> trails) {
  return SvgWriter(checked).write(trails);
}

}  // namespace wend::report
