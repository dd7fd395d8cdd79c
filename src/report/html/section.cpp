// One level's part of the HTML report. Each of its lines is JSON, and the page parses a line only
// when it is needed: first the summary, then the details, and then the parts that those number.

#include <algorithm>

#include "base/ranges.hpp"
#include "report/doubts.hpp"
#include "report/html/art.hpp"
#include "report/html/plays.hpp"
#include "report/html/sheets.hpp"
#include "report/inks.hpp"
#include "report/lines.hpp"
#include "report/rules.hpp"
#include "text/unicode.hpp"

namespace wend::report {
namespace {

class LevelSection {
 public:
  LevelSection(const Checked& checked, const Walked* walked)
      : checked_(checked),
        walked_(walked),
        about_(checked.level->about()),
        web_(checked.web),
        canvas_(checked.level->picture()),
        picture_(canvas_.picture()),
        plays_(checked, walked, canvas_) {}

  HtmlSection write(bool with_art) && {
    HtmlSection section;
    PageJson details = {{"dimensions", about_.dimensions},
                        {"notes", notes()},
                        {"doubts", doubts()},
                        {"remedies", remedies()},
                        {"plan", part(steps_of(checked_.report.plan))},
                        {"findings", findings()},
                        {"plays", playthroughs()}};
    const Sheets sheets = sheets_of(checked_, canvas_);
    for (std::size_t i = 0; i < sheets.drawings.size(); ++i) {
      const PageJson art = with_art ? art_on(*checked_.level, canvas_, i, section.images) : nullptr;
      details["sheets"].push_back({{"box", canvas_.json_of(canvas_.sheets()[i])},
                                   {"drawing", part(sheets.drawings[i])},
                                   {"art", part(art)}});
    }
    details["maps"] = maps(sheets);
    details["links"] = sheets.links;
    section.text = cat(line_of(summary(details["findings"])), "\n", line_of(details), parts_);
    return section;
  }

 private:
  /// Gives it a line of its own, and returns its number. Null stays null.
  PageJson part(const PageJson& json) {
    if (json.is_null()) return json;
    parts_ += "\n" + line_of(json);
    return lines_++;
  }

  [[nodiscard]] PageJson summary(const PageJson& findings) const {
    const auto count = [&](std::string_view severity) {
      return std::count_if(findings.begin(), findings.end(), [&](const PageJson& finding) {
        return finding["severity"].get<std::string>() == severity;
      });
    };
    PageJson json = {{"name", printable(about_.name)},
                     {"file", printable(about_.file)},
                     {"kind", about_.kind},
                     {"verdict", name_of(checked_.report.verdict)},
                     {"cutShort", checked_.cut_short()},
                     {"errors", count("error")},
                     {"warnings", count("warning")}};
    if (walked_ != nullptr) json["walked"] = walked_->walked();
    return json;
  }

  [[nodiscard]] PageJson maps(const Sheets& sheets) const {
    PageJson all = PageJson::array();
    for (std::size_t i = 0; i < picture_.panes.size() && canvas_.has_maps(); ++i) {
      const Pane& pane = picture_.panes[i];
      all.push_back({{"name", printable(pane.map)},
                     {"sheet", pane.sheet},
                     {"box", canvas_.json_of({pane.low, pane.high})},
                     {"state", checked_.report.fates.empty() ? "unsolved"
                               : sheets.is_reached[i]        ? "reached"
                                                             : "unreached"}});
    }
    return all;
  }

  /// Says where in the level a thing is, and where it is drawn.
  void locate(const Thing& thing, std::optional<Vec2> drawn, PageJson& json) {
    std::vector<Vec2> places = canvas_.places_of(thing);
    if (drawn && (canvas_.has_maps() || places.size() < 2)) places = {*drawn};
    if (!thing.has_position) places.clear();
    json["at"] = PageJson::array();
    for (const Vec2 place : places) json["at"].push_back(canvas_.whole(place));
    if (places.empty()) return;
    json["position"] = position_text(thing.at, about_.dimensions);
    if (canvas_.has_maps()) json["map"] = canvas_.map_at(places.front());
  }

  void locate(ThingId thing, PageJson& json) {
    locate(web_[thing], picture_.things[thing.index()], json);
  }

  [[nodiscard]] PageJson notes() const {
    const Report& report = checked_.report;
    PageJson all = PageJson::array();
    const auto add = [&](const char* head, std::span<const std::string> lines) {
      for (const std::string& line : lines) all.push_back(PageJson::array({head, printable(line)}));
    };
    add("Because", report.reasons);
    add("Assumes", report.assumes);
    add("Note", report.notes);
    if (!report.fates.empty()) add("In all", std::vector{coverage_text(checked_)});
    if (report.tiers) add("Tiers", std::vector{tiers_text(*report.tiers)});
    add("Not searched", report.unsearched);
    if (checked_.cut_short())
      add("Softlocks", std::vector{cat(cut_short_text, ": ", cut_short_fix)});
    if (checked_.cut_short_known)
      add("Softlocks", std::vector{cat("as in the baseline, ", cut_short_text)});
    add("Guessed", about_.guesses);
    return all;
  }

  [[nodiscard]] PageJson doubts() {
    PageJson all = PageJson::array();
    for (const ThingId id : checked_.report.doubted) {
      const Thing& thing = web_[id];
      locate(id, all.emplace_back(
                     PageJson{{"text", printable(thing.label)},
                              {"source", printable(to_string(source_of(thing, about_)))}}));
    }
    return all;
  }

  [[nodiscard]] PageJson remedies() const {
    PageJson all = PageJson::array();
    for (const Remedy& remedy : checked_.report.remedies) {
      Lines toml;
      for (const std::string_view line : lines_of(remedy.lines)) toml.add(line);
      all.push_back({{"heading", printable(heading_of(remedy))}, {"lines", toml.text}});
    }
    return all;
  }

  [[nodiscard]] PageJson steps_of(const Plan& plan) {
    PageJson steps;
    for (const Event& event : plan.events) {
      steps.push_back({{"text", printable(event.text)}, {"at", PageJson::array()}});
      if (event.thing) locate(event.thing, steps.back());
    }
    return steps;
  }

  [[nodiscard]] PageJson json_of(const Finding& finding, std::string_view severity) {
    const std::string advice = finding.waived.value_or(std::string(advice_for(finding.rule).fix));
    PageJson json = {{"rule", finding.rule},
                     {"severity", severity},
                     {"message", printable(finding.message)},
                     {"source", printable(to_string(finding.about.source))},
                     {"advice", printable(advice)},
                     {"steps", part(steps_of(finding.witness))},
                     {"play", part(plays_.way_into(finding))},
                     {"at", PageJson::array()}};
    const std::optional<Vec2> drawn = place_of(finding, web_, picture_);
    if (drawn || !is_placeless(finding)) locate(finding.about, drawn, json);
    return json;
  }

  [[nodiscard]] PageJson json_of(const Miss& miss) {
    PageJson json = {
        {"rule", "not walked"},
        {"severity", "error"},
        {"message", printable(cat(miss.thing ? web_[miss.thing].label + ": " : "", miss.reason))},
        {"source", miss.thing ? printable(to_string(web_[miss.thing].source)) : ""},
        {"advice", miss.needs.empty() ? "" : printable(cat("It needs that ", miss.needs, "."))},
        {"steps", nullptr},
        {"play", nullptr},
        {"at", PageJson::array()}};
    if (miss.thing) locate(miss.thing, json);
    return json;
  }

  /// Whether the check has already said why the body did not get there.
  [[nodiscard]] bool is_explained(const Miss& miss) const {
    const auto is_cause = [&](const Finding& finding) {
      if (!finding.witness.steps.empty()) return false;
      if (!miss.thing) return finding.severity == Severity::error;
      const Thing& thing = web_[miss.thing];
      return finding.about.label == thing.label && finding.about.at == thing.at &&
             finding.about.map == thing.map;
    };
    const bool is_an_end = ranges::any_of(web_.places(), [&](const Place& place) {
      return place.thing == miss.thing && place.kind != PlaceKind::item;
    });
    return ranges::any_of(checked_.report.findings, is_cause) ||
           (is_an_end && checked_.report.verdict == Verdict::not_completable);
  }

  [[nodiscard]] PageJson findings() {
    const Report& report = checked_.report;
    PageJson all = PageJson::array();
    for (const Finding& finding : report.findings) {
      if (finding.severity == Severity::error) all.push_back(json_of(finding, "error"));
    }
    for (const Miss& miss :
         walked_ != nullptr ? walked_->walk.not_walked : std::span<const Miss>()) {
      if (!is_explained(miss)) all.push_back(json_of(miss));
    }
    for (const Finding& finding : report.findings) {
      if (finding.severity != Severity::error) all.push_back(json_of(finding, "warning"));
    }
    for (const Finding& finding : checked_.known) all.push_back(json_of(finding, "known"));
    for (const Finding& finding : report.waived) all.push_back(json_of(finding, "waived"));
    return all;
  }

  [[nodiscard]] PageJson playthroughs() {
    PageJson all = PageJson::array();
    if (walked_ == nullptr) return all;
    for (const Playthrough& play : walked_->walk.playthroughs) {
      if (PageJson number = part(plays_.of(play)); !number.is_null()) all.push_back(number);
    }
    return all;
  }

  const Checked& checked_;
  const Walked* walked_;
  const About& about_;
  const Web& web_;
  Canvas canvas_;
  const Picture& picture_;
  Plays plays_;
  std::string parts_;
  std::size_t lines_ = 2;
};

}  // namespace

HtmlSection html_section(const Checked& checked, const Walked* walked, bool with_art) {
  return LevelSection(checked, walked).write(with_art);
}

}  // namespace wend::report
