! Times the Fortran module for interfaces.py. Usage: library PROCESS EVENTS DEVICE
! Prints the best seconds for each event.
program library
  use ampforge
  implicit none
  character(200) :: process, word, device
  type(ampforge_me) :: me
  double precision, allocatable :: momenta(:, :, :), values(:)
  integer(8) :: start, finish, rate, best
  integer :: events, round

  call get_command_argument(1, process)
  call get_command_argument(2, word)
  call get_command_argument(3, device)
  read (word, *) events
  if (me%create(process, device=device) /= AMPFORGE_OK) error stop ampforge_error()
  allocate (momenta(0:3, me%particles(), events), values(events))
  if (me%random_momenta(1500d0, 1, momenta) /= AMPFORGE_OK) error stop ampforge_error()
  best = huge(best)
  do round = 1, 5
    call system_clock(start, rate)
    if (me%evaluate(momenta, values) /= AMPFORGE_OK) error stop ampforge_error()
    call system_clock(finish)
    best = min(best, finish - start)
  end do
  print *, dble(best)/rate/events
end program
