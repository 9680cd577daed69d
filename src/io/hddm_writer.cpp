#include "io/hddm_writer.hpp"

#include "io/big_endian.hpp"

namespace ampforge::io {
namespace {

// A file starts with the part of the class's model that it uses. A record then holds each element as its
// length, a count if it may repeat, and for each instance its attributes in this order and its children.
constexpr std::string_view model = R"(<HDDM class="s" version="1.0" xmlns="http://www.gluex.org/hddm">
  <physicsEvent eventNo="int" maxOccurs="unbounded" runNo="int">
    <reaction maxOccurs="unbounded" minOccurs="0" type="int" weight="float">
      <beam minOccurs="0" type="Particle_t">
        <momentum E="float" px="float" py="float" pz="float" />
        <properties charge="int" mass="float" />
      </beam>
      <target minOccurs="0" type="Particle_t">
        <momentum E="float" px="float" py="float" pz="float" />
        <properties charge="int" mass="float" />
      </target>
      <vertex maxOccurs="unbounded">
        <product decayVertex="int" id="int" maxOccurs="unbounded" mech="int" parentid="int" pdgtype="int" type="Particle_t">
          <momentum E="float" px="float" py="float" pz="float" />
          <properties charge="int" mass="float" minOccurs="0" />
        </product>
        <origin t="float" vx="float" vy="float" vz="float" />
      </vertex>
    </reaction>
  </physicsEvent>
</HDDM>
)";

/// Appends the numbers and whatever `children` appends, behind their length.
template <class Children, class... Numbers>
void append_element(std::string& bytes, const Children& children, Numbers... numbers) {
  const std::size_t start = bytes.size();
  append_big_endian(bytes, 0, numbers...);
  children();
  store_big_endian(&bytes[start], static_cast<std::uint32_t>(bytes.size() - start - 4));
}

void append_kinematics(std::string& bytes, const HddmParticle& particle) {
  const auto part = [&](int i) { return static_cast<float>(particle.momentum[i]); };
  append_element(
      bytes, [] {}, part(0), part(1), part(2), part(3));
  append_element(
      bytes, [] {}, particle.charge, static_cast<float>(particle.mass));
}

}  // namespace

HddmWriter::HddmWriter(const std::filesystem::path& path, int run) : file_(path), run_(run) {
  file_.write(model);
}

void HddmWriter::write(std::span<const HddmParticle> particles, double weight) {
  const std::span<const HddmParticle> products = particles.subspan(2);
  const auto each_product = [&] {
    int id = 0;
    for (const HddmParticle& product : products) {
      append_big_endian(record_, 0, ++id, 0, 0, product.pdg, product.geant_code);
      append_kinematics(record_, product);
    }
  };
  const auto vertex = [&] {
    append_element(record_, each_product, static_cast<int>(products.size()));
    append_element(
        record_, [] {}, 0.F, 0.F, 0.F, 0.F);
  };
  const auto reaction = [&] {
    for (const HddmParticle& incoming : particles.first(2)) {
      append_element(
          record_, [&] { append_kinematics(record_, incoming); }, incoming.geant_code);
    }
    append_element(record_, vertex, 1);
  };
  const auto event = [&] { append_element(record_, reaction, 1, 0, static_cast<float>(weight)); };
  record_.clear();
  append_element(record_, [&] { append_element(record_, event, 1, ++events_, run_); });
  file_.write(record_);
}

}  // namespace ampforge::io
