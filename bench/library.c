/* Times the C interface for interfaces.py. Usage: library PROCESS EVENTS DEVICE
 * Prints the best seconds for each event: in rows, in columns, in AOSOA, and with one event a call. */
#include <ampforge.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static void check(int status) {
  if (status == AMPFORGE_OK) return;
  fprintf(stderr, "%s\n", ampforge_error());
  exit(1);
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* Each call goes on by `step` doubles. */
static void report(const ampforge_me* me, const ampforge_batch* batch, size_t calls, size_t step) {
  double best = 1e300;
  for (int round = 0; round < 5; ++round) {
    ampforge_batch next = *batch;
    const double start = now();
    for (size_t call = 0; call < calls; ++call, next.momenta += step) check(ampforge_me_evaluate(me, &next));
    const double seconds = now() - start;
    if (seconds < best) best = seconds;
  }
  printf("%g\n", best / (double)(calls * batch->events));
}

int main(int count, char** words) {
  if (count != 4) return 2;
  const size_t lanes = 16, events = (strtoul(words[2], NULL, 10) + lanes - 1) / lanes * lanes;
  const ampforge_options options = {.device = words[3]};
  ampforge_me* me = NULL;
  check(ampforge_me_create(NULL, words[1], &options, &me));
  const size_t width = 4 * (size_t)ampforge_me_particles(me);
  double* rows = malloc((2 * width + 1) * events * sizeof(double));
  double* moved = rows + width * events;
  check(ampforge_me_random_momenta(me, events, 1500, 1, rows, NULL));

  ampforge_batch batch = {.events = events, .momenta = rows, .values = moved + width * events};
  report(me, &batch, 1, 0);
  batch.momenta = moved;
  for (size_t i = 0; i < width * events; ++i) moved[i % width * events + i / width] = rows[i];
  batch.layout = ampforge_columns(events);
  report(me, &batch, 1, 0);
  for (size_t i = 0; i < width * events; ++i)
    moved[(i / width / lanes * width + i % width) * lanes + i / width % lanes] = rows[i];
  batch.layout = ampforge_aosoa(ampforge_me_particles(me), lanes);
  report(me, &batch, 1, 0);
  const ampforge_batch single = {.events = 1, .momenta = rows, .values = batch.values};
  report(me, &single, events / 64 + 1, width);
  free(rows);
  ampforge_me_free(me);
  return 0;
}
