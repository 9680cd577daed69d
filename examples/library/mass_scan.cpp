// The mean of a matrix element over phase space, for three top masses.
#include <ampforge.hpp>
#include <iostream>
#include <numeric>

int main() try {
  ampforge::Model model("sm");
  for (const double mass : {170.0, 173.0, 176.0}) {
    model.set("mt", mass);
    const ampforge::MatrixElement me("u u~ > t t~", model);
    const std::vector<double> values = me(me.random_momenta(10'000, 500));
    std::cout << mass << ' ' << std::accumulate(values.begin(), values.end(), 0.0) / 10'000 << '\n';
  }
} catch (const ampforge::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
