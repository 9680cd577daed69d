#include "process/diagram_drawing.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "process/diagram_layout.hpp"
#include "process/polarisation.hpp"
#include "process/search.hpp"

namespace ampforge::process {
namespace {

constexpr int top_margin = 16;
constexpr int caption_room = 40;
constexpr double letter_width = 8;

// Paths along the x axis, from 0 to `length`.

std::string wave_path(double length, double y = 0) {
  const long halves = std::max(2L, std::lround(length / 6));
  const double step = length / static_cast<double>(halves);
  std::string path = fmt::format("M0 {}q{:.2f} -6 {:.2f} 0", y, step / 2, step);
  for (long i = 1; i < halves; ++i) path += fmt::format("t{:.2f} 0", step);
  return path;
}

std::string coil_path(double length) {
  const long loops = std::max(2L, std::lround(length / 8) - 1);
  const double step = length / static_cast<double>(loops + 1);
  std::string path = fmt::format("M0 0q{:.2f} 3.5 {:.2f} 3.5", step / 6, step / 2);
  for (long i = 0; i < loops; ++i) {
    path += fmt::format("c{0:.2f} 0 {1:.2f} -7 {2:.2f} -7s{3:.2f} 7 {2:.2f} 7", 0.8 * step, 1.0 * step,
                        step / 2, -0.3 * step);
  }
  return path + fmt::format("q{:.2f} 0 {:.2f} -3.5", step / 3, step / 2);
}

std::string line_path(const model::Particle& particle, double length) {
  const std::string straight = fmt::format("M0 0H{:.1f}", length);
  if (particle.spin == 5) return wave_path(length, -1.5) + wave_path(length, 1.5);
  if (particle.spin == 3) return particle.colour == 8 ? coil_path(length) : wave_path(length);
  return particle.spin == 2 && particle.colour == 8 ? straight + coil_path(length) : straight;
}

class Painter {
 public:
  Painter(const model::Model& model, const Recursion& recursion) : model_(model), recursion_(recursion) {
    for (int leg = 0; leg < std::ssize(recursion.legs); ++leg) {
      double& margin = leg < recursion.incoming() ? left_ : right_;
      margin = std::max(margin, 30 + letter_width * static_cast<double>(leg_name(leg).size()));
    }
    const int finals = static_cast<int>(recursion.legs.size()) - recursion.incoming();
    width_ = std::min(110 + 30 * finals, 330);
    height_ = std::max(110, 36 * finals);
  }

  Drawing paint(const DiagramParts& diagram, std::size_t number) {
    std::string dots;
    for (const DrawnLine& line : lay_out(model_, recursion_, diagram)) {
      const Spot from = scaled(line.from);
      const Spot to = scaled(line.to);
      add_line(line, from, to);
      line.leg < 0 ? name_propagator(line, from, to) : name_leg(line.leg, from, to);
      if (line.leg <= 0) dots += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="2.4"/>)", to.x, to.y);
    }
    add_text({left_ + width_ / 2, top_margin + height_ + 26}, "middle", "note", caption(diagram, number));
    return {elements_ + dots, static_cast<int>(left_ + width_ + right_),
            top_margin + static_cast<int>(height_) + caption_room};
  }

 private:
  [[nodiscard]] Spot scaled(Spot spot) const {
    return {left_ + spot.x * width_, top_margin + spot.y * height_};
  }

  [[nodiscard]] std::string leg_name(int index) const {
    const Leg& leg = recursion_.legs[index];
    const model::Particle& particle = model_.particles[leg.particle];
    return particle.name + describe_polarisation(leg.helicities, particle.spin);
  }

  [[nodiscard]] bool has_arrow(int particle) const {
    const model::Particle& own = model_.particles[particle];
    return own.anti != particle && own.spin != 3 && own.spin != 5;
  }

  void add_line(const DrawnLine& line, Spot from, Spot to) {
    const model::Particle& particle = model_.particles[line.particle];
    const double length = std::hypot(to.x - from.x, to.y - from.y);
    std::string_view kind = line.vetoed ? "vetoed" : "plain";
    if (line.decays) kind = "decays";
    elements_ += fmt::format(
        R"svg(<g class="{}" transform="translate({:.1f} {:.1f}) rotate({:.1f})"><path{} d="{}"/>)svg", kind,
        from.x, from.y, std::atan2(to.y - from.y, to.x - from.x) * 180 / std::numbers::pi,
        particle.spin == 1 ? R"( stroke-dasharray="5 3")" : "", line_path(particle, length));
    if (has_arrow(line.particle)) {
      const double forwards = particle.pdg > 0 ? 4.5 : -4.5;
      elements_ += fmt::format(R"(<polygon points="{0:.1f},0 {1:.1f},3.3 {1:.1f},-3.3"/>)",
                               length / 2 + forwards, length / 2 - forwards);
    }
    elements_ += "</g>";
  }

  void add_text(Spot at, std::string_view anchor, std::string_view kind, std::string_view text) {
    elements_ += fmt::format(R"(<text class="{}" x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", kind,
                             at.x, at.y + 4, anchor, escape_markup(text));
  }

  void name_leg(int leg, Spot from, Spot to) {
    if (leg < recursion_.incoming()) {
      add_text({from.x - 5, from.y}, "end", "name", leg_name(leg));
      add_text({12, from.y}, "middle", "note", std::to_string(leg + 1));
    } else {
      add_text({to.x + 5, to.y}, "start", "name", leg_name(leg));
      add_text({to.x + right_ - 14, to.y}, "middle", "note", std::to_string(leg + 1));
    }
  }

  /// A t-channel's name stands at its left. Another's stands on the side away from the line's sibling.
  void name_propagator(const DrawnLine& line, Spot from, Spot to) {
    const model::Particle& particle = model_.particles[line.particle];
    const Spot middle{(from.x + to.x) / 2, (from.y + to.y) / 2};
    if (from.x == to.x) {
      const bool against_arrow = has_arrow(line.particle) && particle.pdg < 0;
      return add_text({middle.x - 8, middle.y}, "end", "name",
                      against_arrow ? model_.particles[particle.anti].name : particle.name);
    }
    const double length = std::hypot(to.x - from.x, to.y - from.y);
    const double side = to.y > from.y + 1 ? 1 : -1;
    const Spot normal{-side * (to.y - from.y) / length, side * (to.x - from.x) / length};
    const double half_width = letter_width * static_cast<double>(particle.name.size()) / 2;
    add_text({middle.x + normal.x * (7 + half_width), middle.y + normal.y * 12}, "middle", "name",
             particle.name);
  }

  [[nodiscard]] std::string caption(const DiagramParts& diagram, std::size_t number) const {
    std::string text = fmt::format("{}:", number);
    for (std::size_t order = 0; order < model_.orders.size(); ++order) {
      int power = 0;
      for (const int vertex : diagram.vertices) power += vertex_at(model_, vertex).orders[order];
      if (power != 0) text += fmt::format(" {}={}", model_.orders[order].name, power);
    }
    const bool idle = std::ranges::max(diagram.vertices) >= std::ssize(model_.vertices);
    return idle ? text + " (zero)" : text;
  }

  const model::Model& model_;
  const Recursion& recursion_;
  double left_ = 0;
  double right_ = 0;
  double width_ = 0;
  double height_ = 0;
  std::string elements_;
};

}  // namespace

std::string_view drawing_style() {
  return "path{fill:none;stroke:#111;stroke-width:1.2}polygon,circle{fill:#111}"
         ".decays path{stroke:#0b5fc4}.decays polygon{fill:#0b5fc4}"
         ".vetoed path{stroke:#d1560a}.vetoed polygon{fill:#d1560a}"
         "text{font-family:sans-serif}.name{font-size:12px;fill:#111}.note{font-size:10px;fill:#666}";
}

Drawing draw_diagram(const model::Model& model, const Recursion& recursion, const DiagramParts& diagram,
                     std::size_t number) {
  return Painter(model, recursion).paint(diagram, number);
}

std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (std::string_view("<>&\"'").find(letter) != std::string_view::npos) {
      escaped += fmt::format("&#{};", static_cast<int>(letter));
    } else {
      escaped += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
  }
  return escaped;
}

}  // namespace ampforge::process
