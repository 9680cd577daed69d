// GPU entry points of tiles.hpp. One block takes one tile.
namespace ampforge::pme {

template <class Real>
AMPFORGE_KERNEL void sum_tile_of_block(const TileSums& sums) {
  const Tile tile = sums.tiles[blockIdx.x];
  // A row goes to one warp or wavefront, or to a part of one if it is short.
  int width = warpSize;
  while (width >= 2 * tile.z_size) width /= 2;
  const int thread = threadIdx.x;
  const int threads = blockDim.x;
  sum_tile<Real>(sums, tile, {thread / width, threads / width}, {thread % width, width});
}

extern "C" __global__ void sum_tiles_f32(TileSums sums) { sum_tile_of_block<float>(sums); }
extern "C" __global__ void sum_tiles_f64(TileSums sums) { sum_tile_of_block<double>(sums); }

}  // namespace ampforge::pme
