#include "cli/program.hpp"
#include "report/browser.hpp"

namespace wend::test {
namespace {

using nlohmann::json;

class Page : public testing::Test {
 protected:
  void SetUp() override {
    if (Browser::is_installed()) return;
    if (std::getenv("CI") != nullptr) FAIL() << "CI needs Chromium";
    GTEST_SKIP() << "Chromium is not installed";
  }
};

// In a picture of tiles, the middle of a cell in the top row.
json cell(int x) { return {64 * x + 32, 32}; }

// Starting the browser is most of the time, so one test does it all.
TEST_F(Page, WorksInABrowser) {
  Folder folder;
  level_file(folder, "a", "SE");
  level_file(folder, "b", "EDgK..S>...#h",
             "[legend]\ng = {class = 'item', name = '<!--<script>'}\nh = {class = 'item', name = "
             "'</script><b>'}");
  const std::string file = folder.path() / "report.html";
  std::vector<std::string> command = {"walk", "--html", file, folder.path(), "gone.tmx"};
  for (const char* space :
       {"levels/tower.wend.toml", "broken/bad_mine.amd", "levels/station/7-warden.wend.toml"})
    command.push_back(project(cat("examples/", space)));
  ASSERT_EQ(wend(command).status, 2);
  Browser browser;
  browser.open(file);
  const auto text = [&](const char* selector) {
    return browser.value(cat("$('", selector, "').innerText")).get<std::string>();
  };
  const auto middle = [&] { return browser.value("[report.map.view.x, report.map.view.y]"); };
  const auto colour_at = [&](int x) {
    return browser.value(cat("[...$('#map').getContext('2d').getImageData(...report.map.onScreen([",
                             64 * x + 32, ", 6]), 1, 1).data]"));
  };
  EXPECT_THAT(text("#errors"), HasSubstr("gone.tmx: no such file"));
  ASSERT_EQ(browser.value("$('#levels').children.length"), 5);
  for (int i = 1; i <= 5; ++i) {
    browser.click(cat("#levels .row:nth-child(", i, ")"));
    EXPECT_EQ(browser.value("!$('#player').hidden && $('#scrub').max > 0"), true) << text("#name");
  }
  ASSERT_EQ(text("#name"), "b");

  // Layers and themes change what is painted.
  const json reached = colour_at(5);
  EXPECT_NE(colour_at(9), reached);
  browser.click("[name=reached]");
  EXPECT_NE(colour_at(5), reached);
  browser.click("[name=reached]");
  browser.click("[name=web]");
  EXPECT_EQ(colour_at(5), reached);
  browser.click("#theme");
  EXPECT_NE(colour_at(5), reached);

  // A finding leads to its place, and a name is shown as it was typed.
  browser.click("#findings li:nth-child(1) .row");
  EXPECT_EQ(middle(), cell(7));
  EXPECT_THAT(text("#steps"), HasSubstr("cross one-way"));
  browser.click("#findings li:nth-child(2) .row");
  EXPECT_EQ(middle(), cell(12));
  EXPECT_THAT(text("#findings li:nth-child(2) .message"), HasSubstr("</script><b>"));
  EXPECT_EQ(browser.value("$('#findings b')"), nullptr);

  browser.click("#next");
  EXPECT_EQ(middle(), cell(3));
  browser.click("#next");
  EXPECT_EQ(middle(), cell(1));

  const double scale = browser.value("report.map.view.scale");
  browser.mouse("mousePressed", 500, 300);
  browser.mouse("mouseMoved", 450, 300);
  browser.mouse("mouseReleased", 450, 300);
  EXPECT_NEAR(middle()[0].get<double>(), 96 + 50 / scale, 1e-6);
  browser.mouse("mouseWheel", 500, 300);
  browser.value("0");
  EXPECT_GT(browser.value("report.map.view.scale"), scale);

  // The walk is played from the start to the exit, and can be scrubbed.
  EXPECT_EQ(browser.value("report.player.body"), cell(6));
  browser.click("#play");
  browser.value(
      "new Promise((done) => setInterval(() => $('#play').innerText === 'Play' && done(), 20))");
  EXPECT_EQ(text("#frame"), "6 / 6");
  EXPECT_EQ(browser.value("report.player.body"), cell(0));
  browser.click("#scrub");
  EXPECT_EQ(browser.value("report.player.body"), cell(3));
  EXPECT_THAT(text("#decision"), HasSubstr("<!--<script>"));

  // A check has no walk to play, and a page may have no level at all.
  ASSERT_EQ(wend({"check", project("examples/levels/pumphouse.wend.toml"), "--html",
                  folder.path() / "doom.html"})
                .status,
            0);
  browser.open(folder.path() / "doom.html");
  EXPECT_THAT(text("#steps"), HasSubstr("exit"));
  EXPECT_EQ(browser.value("$('#player').hidden"), true);
  ASSERT_EQ(wend({"check", "gone.tmx", "--html", file}).status, 2);
  browser.open(file);
  EXPECT_EQ(text("#summary"), "0 levels");
  EXPECT_THAT(browser.complaints, IsEmpty());

  browser.value("console.error('heard')");
  EXPECT_THAT(browser.complaints, ElementsAre(HasSubstr("heard")));
}

}  // namespace
}  // namespace wend::test
