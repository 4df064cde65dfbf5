#include "io/picture/stroke_font.hpp"

#include <map>
#include <string_view>

namespace burnscape {

std::vector<Stroke> strokes_of(char letter) {
  // Each pair of digits is a point (x, y), with the baseline at y = 2. A blank lifts the pen.
  static const std::map<char, std::string_view> glyphs{{'0', "120308193948433212"},
                                                       {'1', "182922 1232"},
                                                       {'2', "08193948460242"},
                                                       {'3', "08193948473626 364543321203"},
                                                       {'4', "32390444"},
                                                       {'5', "4909063645433202"},
                                                       {'6', "39190803123243453606"},
                                                       {'7', "094912"},
                                                       {'8', "16070819394847361605031232434536"},
                                                       {'9', "12324348391908061545"},
                                                       {'.', "2222"},
                                                       {',', "2311"},
                                                       {'%', "0249 0818170708 3444433334"},
                                                       {'-', "1535"},
                                                       {'/', "0249"},
                                                       {'(', "39272432"},
                                                       {')', "19272412"},
                                                       {':', "2222 2626"},
                                                       {'B', "02093948473606 3645433202"},
                                                       {'N', "02094249"},
                                                       {'W', "0912263249"},
                                                       {'a', "17374642 451504031232 3243"},
                                                       {'b', "0902324346371706"},
                                                       {'c', "471706031242"},
                                                       {'d', "4942120306173746"},
                                                       {'e', "054546371706031242"},
                                                       {'f', "49291812 0737"},
                                                       {'g', "421203061747413010"},
                                                       {'h', "0902 0617374642"},
                                                       {'i', "172722 1232 2929"},
                                                       {'j', "27373120 3939"},
                                                       {'k', "0902 3704 1542"},
                                                       {'l', "19292332"},
                                                       {'m', "0207 06172622 26374642"},
                                                       {'n', "0207 0617374642"},
                                                       {'o', "120306173746433212"},
                                                       {'p', "00073746433202"},
                                                       {'q', "40471706031242"},
                                                       {'r', "1217 152747"},
                                                       {'s', "4717061534433202"},
                                                       {'t', "19132242 0737"},
                                                       {'u', "0703123243 4742"},
                                                       {'v', "072247"},
                                                       {'w', "0712253247"},
                                                       {'x', "0742 0247"},
                                                       {'y', "0722 471000"},
                                                       {'z', "07470242"}};
  std::vector<Stroke> strokes;
  const auto glyph = glyphs.find(letter);
  if (glyph == glyphs.end()) return strokes;
  const std::string_view points = glyph->second;
  const auto point_at = [&](std::size_t at) { return Vec2{points[at] - 48.0, points[at + 1] - 50.0}; };
  for (std::size_t at = 0; at + 3 < points.size(); at += 2) {
    if (points[at + 2] == ' ') {
      ++at;
    } else {
      strokes.push_back({point_at(at), point_at(at + 2)});
    }
  }
  return strokes;
}

}  // namespace burnscape
