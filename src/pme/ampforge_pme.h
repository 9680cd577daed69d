/* Particle-mesh Ewald over MPI: the C interface of libampforge_pme. docs/pme.md is its manual.
 * Units are nm, e and kJ/mol. A cell is its vectors a, b and c, one after the other.
 * Calls that take a communicator, or an object made with one, are collective, and bad input on one rank
 * returns AMPFORGE_PME_BAD_INPUT on all. In every struct, zero is the default of each field that has one. */
#ifndef AMPFORGE_PME_H
#define AMPFORGE_PME_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { AMPFORGE_PME_OK = 0, AMPFORGE_PME_FAILED = 1, AMPFORGE_PME_BAD_INPUT = 2 };
/* In place of a communicator, for a process that works by itself. MPI is then not loaded. */
enum { AMPFORGE_PME_NO_MPI = -1 };
enum { AMPFORGE_PME_F64 = 0, AMPFORGE_PME_F32 = 1 };
enum { AMPFORGE_PME_CPU = 0, AMPFORGE_PME_CUDA = 1 };

/* Why this thread's last failed call failed. */
const char* ampforge_pme_error(void);

typedef struct {
  double beta;   /* [1/nm] */
  double cutoff; /* Of the real-space sum. */
  int grid[3];
  int order;             /* 3 to 8 */
  int optimal_window;    /* Otherwise B-splines. */
  int prolate_split;     /* Otherwise erfc(beta r) / r. */
  double window_spacing; /* The mesh spacing that an optimal window is made for. */
} ampforge_pme_parameters;

typedef struct {
  int precision; /* The type of the atoms' arrays, and of the arithmetic. */
  int device;
  int fft_on_host;
  int atoms_on_device;
  int ranks[2];
  int two_states;
  double dispersion_beta; /* Above 0 for LJ-PME. */
  int reproducible;
  int untuned_fft; /* Saves seconds at the start, and costs time in each step. */
  int timers;
  int threads; /* 0 takes every core that the process may use. */
} ampforge_pme_options;

/* This rank's atoms, anywhere in space. Arrays are float or double; those of unused features are NULL. */
typedef struct {
  size_t count;
  const void* positions; /* x, y and z of each atom. */
  const void* charges;
  void* forces;     /* Overwritten. */
  void* potentials; /* dE_A/dq, or NULL. */
  const void* charges_b;
  void* potentials_b;
  const void* dispersion; /* The square root of C6. */
} ampforge_pme_atoms;

/* Bare reciprocal terms of the whole system. */
typedef struct {
  double energy; /* (1 - lambda) coulomb_a + lambda coulomb_b + dispersion */
  double coulomb_a, coulomb_b, dispersion;
} ampforge_pme_energies;

typedef struct ampforge_pme_mesh ampforge_pme_mesh;

/* `communicator` is the result of MPI_Comm_c2f, or AMPFORGE_PME_NO_MPI. `options` may be NULL. */
int ampforge_pme_mesh_create(int communicator, const ampforge_pme_parameters* parameters,
                             const ampforge_pme_options* options, ampforge_pme_mesh** mesh);
/* `virial` is half the energy's derivative by strain; NULL on all ranks saves its cost. */
int ampforge_pme_mesh_compute(ampforge_pme_mesh* mesh, const double cell[9], double lambda,
                              const ampforge_pme_atoms* atoms, ampforge_pme_energies* energies,
                              double virial[9]);
/* Not collective. This rank's seconds so far in a phase: "move_atoms", "sort", "spread", "halo", "fft",
 * "transpose", "solve" or "gather". They are zero unless the options ask for timers. */
int ampforge_pme_mesh_seconds(const ampforge_pme_mesh* mesh, const char* phase, double* seconds);
/* Before MPI_Finalize. */
void ampforge_pme_mesh_destroy(ampforge_pme_mesh* mesh);

/* This rank's atoms, on the host. */
typedef struct {
  double cell[9];
  size_t count;
  const double* positions;
  const double* charges;
  size_t exclusion_count;
  const int* exclusions; /* Pairs of indices, which count the atoms through the ranks in their order. */
} ampforge_pme_system;

/* Everything in the Coulomb sum but the mesh: pairs, exclusions, self energy and background. The outputs are
 * overwritten, and each may be NULL. */
int ampforge_pme_real_space(int communicator, const ampforge_pme_parameters* parameters,
                            const ampforge_pme_system* system, double* energy, double virial[9],
                            double* forces, double* potentials);

/* Fills those of beta, cutoff, grid and order that are zero, and the window's spacing, so that the RMS error
 * of the total force [kJ/mol/nm] on this system is at most `force_error`. */
int ampforge_pme_choose(int communicator, const ampforge_pme_system* system, double force_error,
                        int precision, ampforge_pme_parameters* parameters);

/* A periodic grid on ranks[0] by ranks[1] ranks, each of which stores `low` and `high` more points than it
 * owns. */
typedef struct {
  int points[3];
  int ranks[2];
  int low[3], high[3];
  int row_length; /* The stride along y, or 0 for no padding. z has stride 1, and x the largest. */
  int precision;
  int device;
} ampforge_pme_grid;

typedef struct ampforge_pme_halo ampforge_pme_halo;

/* Forward adds halos to their owners. Reverse sets halos to their owners' values. */
enum { AMPFORGE_PME_FORWARD = 0, AMPFORGE_PME_REVERSE = 1 };

/* `begin` and `size` receive the block that this rank owns. */
int ampforge_pme_halo_create(int communicator, const ampforge_pme_grid* grid, ampforge_pme_halo** halo,
                             int begin[3], int size[3]);
/* The CUstream in which a GPU's exchanges are ordered, for the caller's own work on the grid. */
void* ampforge_pme_halo_stream(const ampforge_pme_halo* halo);
/* Work on owned points between these two overlaps the transfers. */
int ampforge_pme_halo_start(ampforge_pme_halo* halo, int direction, void* values);
int ampforge_pme_halo_finish(ampforge_pme_halo* halo, int direction, void* values);
void ampforge_pme_halo_destroy(ampforge_pme_halo* halo);

#ifdef __cplusplus
}
#endif

#endif
