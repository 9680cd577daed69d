// Reads E px py pz [GeV] of each particle of each point from standard input, and prints the values.
#include <cstdio>
#include <exception>

#include "matrix_element.hpp"

int main() try {
  using namespace exported_process;
  constexpr std::size_t columns = 4 * particles;
  std::vector<double> rows;
  for (double number = 0; std::scanf("%lf", &number) == 1;) rows.push_back(number);
  if (std::feof(stdin) == 0 || rows.size() % columns != 0) {
    std::fprintf(stderr, "example: give %zu numbers for each point, and nothing else\n", columns);
    return 2;
  }
  const std::size_t count = rows.size() / columns;
  std::vector<double> transposed(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) transposed[i % columns * count + i / columns] = rows[i];

  const auto device = start_device();
  const DeviceArray<double> momenta(transposed);
  const DeviceArray<double> alpha_s(std::vector<double>(count, card_alpha_s));
  const DeviceArray<double> values(std::vector<double>(count, 0));
  MatrixElement().evaluate({count, momenta.data(), count, alpha_s.data(), values.data()});
  for (const double value : values.on_host()) std::printf("%.16e\n", value);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "example: %s\n", error.what());
  return 1;
}
