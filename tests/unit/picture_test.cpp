#include <random>

#include <gmock/gmock.h>

#include "io/report/html_page.hpp"
#include "io/results/outline.hpp"
#include "tests/support/files.hpp"

namespace burnscape::test {
namespace {

/// Returns the bounds of the pixels that are not white, after saving a canvas as a PNG and reading it back.
Box inked_box(const Canvas& canvas) {
  const Scratch scratch;
  canvas.save_png(scratch / "canvas.png");
  const Raster<double> green = read_raster(scratch / "canvas.png", 2);
  Box inked;
  for_each_cell(green.box(), [&](Cell pixel) {
    if (green[pixel] < 255) inked = hull(inked, Box::of(pixel));
  });
  return inked;
}

Canvas canvas_with(const std::string& words) {
  Canvas canvas(300, 60);
  canvas.text({10, 40}, words, 20);
  return canvas;
}

TEST(Outline, OfRandomCellsIsValidAndHoldsJustTheirCentres) {
  std::mt19937 random(7);
  const Grid grid{40, 40, 30, {1000, 9000}, ""};
  for (unsigned percent = 10; percent < 100; percent += 7) {
    const Box box{3, -1, 30, 22};
    const Raster<std::uint8_t> inside = tabulate(box, [&](Cell cell) -> std::uint8_t {
      return box.grown(-1).contains(cell) && random() % 100 < percent ? 1 : 0;
    });
    const std::unique_ptr<OGRGeometry> outline = outline_of(inside, grid);
    ASSERT_TRUE(outline->IsValid()) << percent;
    for_each_cell(box, [&](Cell cell) {
      const OGRPoint centre(grid.centre_of(cell).x, grid.centre_of(cell).y);
      ASSERT_EQ(outline->Contains(&centre) != 0, inside[cell] == 1) << percent;
    });
  }
}

TEST(Picture, FillsAndLinesKeepTheirColoursInThePng) {
  Canvas canvas(30, 20);
  canvas.fill({-5, -5, 10, 10}, {200, 100, 50});
  canvas.darken({0, 0, 5, 10});
  canvas.line({{15, 15}, {25, 15}}, 4, {10, 20, 30});
  const Scratch scratch;
  canvas.save_png(scratch / "canvas.png");
  const auto colour_at = [&](Cell pixel) {
    const auto channel = [&](int band) { return read_raster(scratch / "canvas.png", band)[pixel]; };
    return std::array{channel(1), channel(2), channel(3)};
  };
  EXPECT_THAT(colour_at({7, 5}), ::testing::ElementsAre(200, 100, 50));
  EXPECT_THAT(colour_at({2, 5}), ::testing::ElementsAre(100, 50, 25));
  EXPECT_THAT(colour_at({20, 15}), ::testing::ElementsAre(10, 20, 30));
  EXPECT_THAT(colour_at({20, 5}), ::testing::ElementsAre(255, 255, 255));
}

TEST(Picture, TextInAnyScriptCoversItsMeasuredWidth) {
  for (const std::string words : {"Serra de Monchique", "Πάρνηθα", "Сибирь", "山火事", "fire 🔥"}) {
    const Box inked = inked_box(canvas_with(words));
    EXPECT_NEAR(inked.west, 10, 2) << words;
    EXPECT_NEAR(inked.east, 10 + text_width(words, 20), 2) << words;
  }
  EXPECT_LT(text_width("iii", 20), text_width("mmm", 20) / 2);
  // Greek letters have glyphs of their own, and not one box for all.
  EXPECT_NE(canvas_with("α").png(), canvas_with("β").png());
}

TEST(Picture, BytesThatAreNotUtf8AreDrawnAsQuestionMarks) {
  EXPECT_FALSE(inked_box(canvas_with("\xff")).empty());
  EXPECT_EQ(canvas_with("Gal\xedzia \xe2\x82").png(), canvas_with("Gal?zia ?\?").png());
  EXPECT_EQ(canvas_with("\xed\xa0\x80").png(),
            canvas_with(std::string(3, '?')).png());  // This encodes a lone surrogate.
  EXPECT_TRUE(inked_box(canvas_with("")).empty());
}

TEST(Picture, AChartWithLongLabelsStaysWithinItsPlace) {
  const Box place{100, 100, 640, 500};
  Canvas canvas(740, 600);
  Chart{"Sizes", "hectares", {{"fires", ink, {{0.01, 1}, {3e8, 4e9}}}}, true}.draw(canvas, place);
  const Box inked = inked_box(canvas);
  // Half of the widest label, 100,000,000 or more, is kept clear on the right.
  EXPECT_GT(inked.width(), 475);
  EXPECT_EQ(hull(inked, place), place);
}

TEST(Picture, APageEscapesTheTextOfItsCharts) {
  HtmlPage page("Report");
  page.chart({"<b>{}", "x", {{"Πάρνηθα", ink, {{1, 1}}}}}, "");
  const Scratch scratch;
  page.save(scratch / "page.html");
  const std::string html = read_file(scratch / "page.html");
  EXPECT_THAT(html, ::testing::HasSubstr(">&lt;b&gt;{}</text>"));
  EXPECT_THAT(html, ::testing::HasSubstr(">Πάρνηθα</text>"));
}

}  // namespace
}  // namespace burnscape::test
