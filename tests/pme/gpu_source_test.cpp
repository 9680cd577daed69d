#include "pme/gpu_source.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>

#include "core/error.hpp"
#include "device/nvrtc.hpp"
#include "support/scratch_folder.hpp"

namespace ampforge::pme::test {
namespace {

TEST(GpuSource, CompilesAsCuda) {
  if (!device::nvrtc::available()) GTEST_SKIP() << "NVRTC is not installed";
  EXPECT_FALSE(device::nvrtc::compile(tile_kernel_source(), 90).empty());
  EXPECT_FALSE(device::nvrtc::compile(mesh_kernel_source(Precision::f32, 4), 90).empty());
  EXPECT_FALSE(device::nvrtc::compile(mesh_kernel_source(Precision::f64, 7), 75).empty());
}

TEST(GpuSource, CompilesAsHipForBothExecutionWidths) {
  if (std::system("command -v hipcc >/dev/null") != 0) GTEST_SKIP() << "hipcc is not installed";
  const testing::ScratchFolder folder;
  const std::filesystem::path file = folder.path() / "kernels.hip";
  for (const std::string& source :
       {tile_kernel_source(), mesh_kernel_source(Precision::f32, 4), mesh_kernel_source(Precision::f64, 7)}) {
    std::ofstream(file) << "#include <hip/hip_runtime.h>\n" << source;
    const std::string command = fmt::format(
        "hipcc -std=c++17 --cuda-device-only --offload-arch=gfx1030 --offload-arch=gfx90a -c '{0}' -o "
        "'{0}.o'",
        file.string());
    EXPECT_EQ(std::system(command.c_str()), 0);
  }
}

}  // namespace
}  // namespace ampforge::pme::test
