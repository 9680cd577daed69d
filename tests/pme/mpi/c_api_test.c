/* Run on six ranks. The argument "cuda" moves the mesh to the GPU. */
#include <ampforge_pme.h>
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>

#define CHECK(condition) check(condition, #condition, __LINE__)

enum { side = 4, ions = side * side * side };
static const double spacing = 0.282;
static int rank;
static int device;

static void check(int holds, const char* condition, int line) {
  if (holds) return;
  fprintf(stderr, "rank %d, line %d: %s (last error: %s)\n", rank, line, condition, ampforge_pme_error());
  MPI_Abort(MPI_COMM_WORLD, 1);
}

/* Rock salt's Madelung constant, with the ions dealt out in turn; then a NaN on one rank. */
static void test_rock_salt(MPI_Comm group, int ranks_x, int ranks_y) {
  int own = 0;
  MPI_Comm_rank(group, &own);
  double positions[3 * ions];
  double charges[ions];
  double forces[3 * ions];
  double other_forces[3 * ions];
  size_t count = 0;
  for (int ion = own; ion < ions; ion += ranks_x * ranks_y, ++count) {
    const int index[3] = {ion / (side * side), ion / side % side, ion % side};
    for (int k = 0; k < 3; ++k) positions[3 * count + k] = spacing * index[k] + 0.013 * (k + 1);
    charges[count] = (index[0] + index[1] + index[2]) % 2 == 0 ? 1 : -1;
  }
  const double length = side * spacing;
  const ampforge_pme_system system = {{length, 0, 0, 0, length, 0, 0, 0, length}, count, positions, charges};
  const int communicator = ranks_x * ranks_y == 1 ? AMPFORGE_PME_NO_MPI : MPI_Comm_c2f(group);

  ampforge_pme_parameters parameters = {.optimal_window = 1};
  CHECK(ampforge_pme_choose(communicator, &system, 1e-4, AMPFORGE_PME_F64, &parameters) == AMPFORGE_PME_OK);
  const ampforge_pme_options options = {
      .device = device, .ranks = {ranks_x, ranks_y}, .untuned_fft = 1, .timers = 1, .threads = 1};
  ampforge_pme_mesh* mesh = NULL;
  CHECK(ampforge_pme_mesh_create(communicator, &parameters, &options, &mesh) == AMPFORGE_PME_OK);
  const ampforge_pme_atoms atoms = {count, positions, charges, forces};
  ampforge_pme_energies energies;
  double virial[9];
  double other_virial[9];
  double other_energy = 0;
  CHECK(ampforge_pme_mesh_compute(mesh, system.cell, 0, &atoms, &energies, virial) == AMPFORGE_PME_OK);
  CHECK(ampforge_pme_real_space(communicator, &parameters, &system, &other_energy, other_virial, other_forces,
                                NULL) == AMPFORGE_PME_OK);
  const double energy = energies.energy + other_energy;
  CHECK(fabs(-2 * energy * spacing / (ions * 138.935457644382) - 1.747564594633) < 1e-6);
  CHECK(fabs((virial[4] + other_virial[4]) / (-energy / 6) - 1) < 1e-5);
  for (size_t i = 0; i < 3 * count; ++i) CHECK(fabs(forces[i] + other_forces[i]) < 1e-4);
  double seconds = 0;
  CHECK(ampforge_pme_mesh_seconds(mesh, "fft", &seconds) == AMPFORGE_PME_OK && seconds > 0);

  if (own == ranks_x * ranks_y - 1) positions[1] = NAN;
  CHECK(ampforge_pme_mesh_compute(mesh, system.cell, 0, &atoms, NULL, NULL) == AMPFORGE_PME_BAD_INPUT);
  CHECK(strstr(ampforge_pme_error(), "the atom at index 0") != NULL);
  CHECK(ampforge_pme_mesh_compute(mesh, system.cell, 0, own == 0 ? NULL : &atoms, NULL, NULL) ==
        AMPFORGE_PME_BAD_INPUT);
  ampforge_pme_mesh_destroy(mesh);

  if (own == 0) parameters.order = 2;
  CHECK(ampforge_pme_mesh_create(communicator, &parameters, &options, &mesh) == AMPFORGE_PME_BAD_INPUT &&
        !mesh);
}

/* Five planes on three ranks, with a halo that reaches round the whole grid. */
static void test_wide_halo(void) {
  const ampforge_pme_grid grid = {{5, 2, 1}, {3, 2},           {0, 0, 0},       {5, 0, 0},
                                  0,         AMPFORGE_PME_F32, AMPFORGE_PME_CPU};
  ampforge_pme_halo* halo = NULL;
  int begin[3];
  int size[3];
  CHECK(ampforge_pme_halo_create(MPI_Comm_c2f(MPI_COMM_WORLD), &grid, &halo, begin, size) == AMPFORGE_PME_OK);
  float values[7];
  for (int x = 0; x < size[0] + 5; ++x) values[x] = (float)((begin[0] + x) % 5 + 10 * begin[1]);
  for (int direction = AMPFORGE_PME_FORWARD; direction <= AMPFORGE_PME_REVERSE; ++direction) {
    CHECK(ampforge_pme_halo_start(halo, direction, values) == AMPFORGE_PME_OK);
    CHECK(ampforge_pme_halo_finish(halo, direction, values) == AMPFORGE_PME_OK);
  }
  for (int x = 0; x < size[0] + 5; ++x) CHECK(values[x] == (float)(4 * ((begin[0] + x) % 5 + 10 * begin[1])));
  CHECK(ampforge_pme_halo_finish(halo, AMPFORGE_PME_FORWARD, values) == AMPFORGE_PME_BAD_INPUT);
  ampforge_pme_halo_destroy(halo);
}

int main(int count, char** arguments) {
  MPI_Init(&count, &arguments);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  device = count > 1 && strcmp(arguments[1], "cuda") == 0 ? AMPFORGE_PME_CUDA : AMPFORGE_PME_CPU;
  test_wide_halo();
  test_rock_salt(MPI_COMM_WORLD, 3, 2);

  /* Groups of four, one and one work side by side. */
  MPI_Comm group = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank < 4 ? 0 : rank, rank, &group);
  test_rock_salt(group, rank < 4 ? 4 : 1, 1);
  MPI_Comm_free(&group);
  MPI_Finalize();
  return 0;
}
