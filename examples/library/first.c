/* One event of g g > t t~, and then one that is refused. */
#include <ampforge.h>
#include <stdio.h>

int main(void) {
  /* E, px, py, pz of each particle. */
  double momenta[4][4] = {
      {250, 0, 0, 250}, {250, 0, 0, -250}, {250, 100, 0, 150.2364803}, {250, -100, 0, -150.2364803}};
  double value = 0;
  const ampforge_batch batch = {.events = 1, .momenta = momenta[0], .values = &value};

  ampforge_me* me = NULL;
  if (ampforge_me_create(NULL, "g g > t t~", NULL, &me) || ampforge_me_evaluate(me, &batch)) {
    fprintf(stderr, "%s\n", ampforge_error());
    return 1;
  }
  printf("%.8f\n", value);

  momenta[2][0] = 260;
  if (ampforge_me_evaluate(me, &batch) == AMPFORGE_BAD_INPUT) printf("%s\n", ampforge_error());
  ampforge_me_free(me);
  return 0;
}
