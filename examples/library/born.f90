! What POWHEG's setborn returns, and then a batch with helicities and colours.
program born_example
  use ampforge
  implicit none
  integer, parameter :: legs = 5, n = 100
  type(ampforge_model) :: model
  type(ampforge_me) :: me
  double precision :: p(0:3, legs, n), born, bornjk(legs, legs), bmunu(0:3, 0:3, legs)
  double precision :: values(n), uniform(n, 2)
  integer :: helicities(legs, n), colours(2, legs, n)

  call check(model%load("sm"))
  call check(model%set("mt", 172.5d0))
  call check(me%create("g g > t t~ g", model))
  call check(me%random_momenta(1000d0, 1, p))

  call check(me%evaluate(p(:, :, 1), born, alpha_s=0.1d0, colour_correlations=bornjk, spin_correlations=bmunu))
  bornjk = -bornjk  ! POWHEG's sign.
  print *, born, sum(bornjk(1, 2:))/3, bmunu(1, 1, 5) + bmunu(2, 2, 5) + bmunu(3, 3, 5)

  call random_number(uniform)
  call check(me%evaluate(p, values, helicity_random=uniform(:, 1), helicities=helicities, &
                         colour_random=uniform(:, 2), colours=colours))
  print *, values(1), helicities(:, 1), colours(:, :, 1)

  if (me%evaluate(p(:, 1:4, :), values) == AMPFORGE_BAD_INPUT) print *, ampforge_error()
  call me%free()
  call model%free()
contains
  subroutine check(status)
    integer, intent(in) :: status
    if (status == AMPFORGE_OK) return
    print *, ampforge_error()
    error stop
  end subroutine
end program
