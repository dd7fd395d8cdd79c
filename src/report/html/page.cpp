// The HTML report: each level's data as JSON, inside the page whose files are in web/report/.

#include "base/text.hpp"
#include "report/html/art.hpp"
#include "report/html/page_files.hpp"
#include "report/report.hpp"
#include "text/unicode.hpp"

namespace wend::report {

std::string html_page(std::span<const HtmlSection> sections, std::span<const Error> errors,
                      std::span<const StaleEntry> stale) {
  std::string data;
  const auto add = [&](std::string_view kind, std::string_view lines) {
    data +=
        cat(R"(<script type="application/x-ndjson" class=")", kind, "\">", lines, "</script>\n");
  };
  std::set<std::string> images;
  // A browser takes a while over each element, so one holds every level.
  std::string levels;
  for (const HtmlSection& section : sections) {
    levels += section.text;
    levels += "\n--\n";
    images.insert(section.images.begin(), section.images.end());
  }
  add("levels", levels);
  PageJson run = {{"errors", PageJson::array()}, {"stale", PageJson::array()}};
  for (const Error& error : errors) run["errors"].push_back(printable(to_string(error)));
  for (const StaleEntry& entry : stale)
    run["stale"].push_back(printable(cat(to_string(entry.where), ": ", entry.message)));
  add("run", line_of(run));
  add("images", line_of(images_in(images)));

  constexpr std::string_view slot = "<!-- style, data and script -->";
  const std::size_t at = report_html.find(slot);
  return cat(report_html.substr(0, at), "<style>\n", report_css, "</style>\n", data,
             "<script type=\"module\">\n", report_js, "</script>",
             report_html.substr(at + slot.size()));
}

}  // namespace wend::report
