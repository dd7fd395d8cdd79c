#include "support/levels.hpp"

#include "base/text.hpp"

namespace wend::test {

std::unique_ptr<Level> sketch(const std::string& map, const std::string& rest,
                              const LevelOptions& options) {
  Folder folder;
  return must(formats::open_one(
      folder.write("sketch.wend.toml", cat("version = 1\n[tiles]\nmap = '''", map, "'''\n", rest)),
      {options}));
}

std::unique_ptr<Level> level_of(std::vector<tiles::RuledMap> maps, const LevelOptions& options) {
  auto levels = tiles::make_levels(std::move(maps), options);
  EXPECT_EQ(levels.size(), 1U);
  return must(std::move(levels.at(0)));
}

Report checked(const Level& level) { return check(level, level.derive()); }

std::vector<std::string> findings_of(const Report& report) {
  std::vector<std::string> lines;
  lines.reserve(report.findings.size());
  for (const Finding& finding : report.findings)
    lines.push_back(cat(finding.rule, ": ", finding.message));
  return lines;
}

std::vector<std::string> events_of(const Plan& plan) {
  std::vector<std::string> lines;
  lines.reserve(plan.events.size());
  for (const Event& event : plan.events) lines.push_back(event.text);
  return lines;
}

std::string fact(const Level& level, std::string_view name) {
  for (const Fact& known : level.facts()) {
    if (known.name == name)
      return std::visit([](const auto& value) { return cat(value); }, known.value);
  }
  return "no such fact";
}

Route route(const Level& level, std::string_view from, std::string_view to, bool open_all) {
  const Trip trip{must(level.locate(from)), must(level.locate(to))};
  return must(level.routes({&trip, 1}, {open_all})).at(0);
}

std::string tmx(const std::vector<std::string>& rows, const std::string& objects,
                const std::string& rest, const std::string& tiles) {
  std::vector<std::string> cells;
  for (const std::string& row : rows) {
    for (const char c : row) cells.push_back(c == '#' ? "1" : c == '.' ? "0" : std::string(1, c));
  }
  const std::string size = cat("width='", rows[0].size(), "' height='", rows.size(), "'");
  return cat("<map version='1.10' orientation='orthogonal' tilewidth='16' tileheight='16' ", size,
             ">\n", "<tileset firstgid='1' name='set' tilewidth='16' tileheight='16'>", tiles,
             "</tileset>\n", "<layer name='Collision' ", size, "><data encoding='csv'>",
             join(cells, ","), "</data></layer>\n", "<objectgroup name='things'>\n", objects,
             "</objectgroup>\n", rest, "</map>\n");
}

std::string object(int id, const std::string& type, int x, int y, const std::string& properties) {
  std::string xml = cat("<object id='", id, "' type='", type, "' x='", x * 16, "' y='", y * 16,
                        "' width='16' height='16'><properties>");
  for (const std::string_view property : split(properties, " ")) {
    const std::size_t equals = property.find('=');
    xml += cat("<property name='", property.substr(0, equals), "' value='",
               property.substr(equals + 1), "'/>");
  }
  return xml + "</properties></object>\n";
}

}  // namespace wend::test
