! Tree-level matrix elements for Fortran 2008: ampforge.h with arrays whose shapes are checked.
! docs/fortran.md is its manual. Each function returns AMPFORGE_OK, or else ampforge_error() says why not.
module ampforge
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: ampforge_error

  integer, parameter, public :: AMPFORGE_OK = 0, AMPFORGE_FAILED = 1, AMPFORGE_BAD_INPUT = 2

  type, public :: ampforge_model
    type(c_ptr) :: handle = c_null_ptr
  contains
    procedure :: load => model_load
    procedure :: set => model_set
    procedure :: get => model_get
    procedure :: free => model_free
  end type

  type, public :: ampforge_me
    type(c_ptr) :: handle = c_null_ptr
  contains
    procedure :: create => me_create
    procedure :: particles => me_particles
    procedure :: describe => me_describe
    procedure :: random_momenta => me_random_momenta
    procedure, private :: me_evaluate_one, me_evaluate
    generic :: evaluate => me_evaluate_one, me_evaluate
    procedure :: free => me_free
  end type

  type, bind(c) :: c_options
    type(c_ptr) :: subprocess, device, precision
    integer(c_int) :: threads = 0, unchecked = 0
  end type

  type, bind(c) :: c_batch
    integer(c_size_t) :: events = 0
    type(c_ptr) :: momenta = c_null_ptr
    integer(c_intptr_t) :: event = 0, particle = 0, component = 0, page_events = 0, page = 0
    type(c_ptr) :: alpha_s = c_null_ptr, scale = c_null_ptr
    type(c_ptr) :: helicity_random = c_null_ptr, colour_random = c_null_ptr
    type(c_ptr) :: values = c_null_ptr, helicities = c_null_ptr, colours = c_null_ptr
    type(c_ptr) :: colour_correlations = c_null_ptr, spin_correlations = c_null_ptr, stream = c_null_ptr
  end type

  interface
    type(c_ptr) function c_error() bind(c, name="ampforge_error")
      import
    end function
    integer(c_int) function c_refuse(message) bind(c, name="ampforge_refuse")
      import
      character(kind=c_char), intent(in) :: message(*)
    end function
    integer(c_size_t) function c_strlen(text) bind(c, name="strlen")
      import
      type(c_ptr), value :: text
    end function
    integer(c_int) function c_model_load(name, card, scheme, model) bind(c, name="ampforge_model_load")
      import
      character(kind=c_char), intent(in) :: name(*), card(*)
      integer(c_int), value :: scheme
      type(c_ptr), intent(out) :: model
    end function
    integer(c_int) function c_model_set(model, name, number) bind(c, name="ampforge_model_set")
      import
      type(c_ptr), value :: model
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), value :: number
    end function
    integer(c_int) function c_model_get(model, name, re, im) bind(c, name="ampforge_model_get")
      import
      type(c_ptr), value :: model
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), intent(out) :: re
      real(c_double), intent(out) :: im
    end function
    subroutine c_model_free(model) bind(c, name="ampforge_model_free")
      import
      type(c_ptr), value :: model
    end subroutine
    integer(c_int) function c_me_create(model, process, options, me) bind(c, name="ampforge_me_create")
      import
      type(c_ptr), value :: model
      character(kind=c_char), intent(in) :: process(*)
      type(c_options), intent(in) :: options
      type(c_ptr), intent(out) :: me
    end function
    subroutine c_me_free(me) bind(c, name="ampforge_me_free")
      import
      type(c_ptr), value :: me
    end subroutine
    pure integer(c_int) function c_me_particles(me) bind(c, name="ampforge_me_particles")
      import
      type(c_ptr), value :: me
    end function
    integer(c_int) function c_me_describe(me, codes, masses) bind(c, name="ampforge_me_describe")
      import
      type(c_ptr), value :: me
      integer(c_int), intent(out) :: codes(*)
      real(c_double), intent(out) :: masses(*)
    end function
    integer(c_int) function c_me_evaluate(me, batch) bind(c, name="ampforge_me_evaluate")
      import
      type(c_ptr), value :: me
      type(c_batch) :: batch
    end function
    integer(c_int) function c_me_random_momenta(me, events, energy, seed, momenta, weights) &
        bind(c, name="ampforge_me_random_momenta")
      import
      type(c_ptr), value :: me, weights
      integer(c_size_t), value :: events
      real(c_double), value :: energy
      integer(c_int32_t), value :: seed
      real(c_double), intent(out) :: momenta(*)
    end function
  end interface

contains

  ! Why this thread's last failed call failed.
  function ampforge_error() result(message)
    character(:), allocatable :: message
    character(kind=c_char), pointer :: letters(:)
    call c_f_pointer(c_error(), letters, [c_strlen(c_error())])
    message = transfer(letters, repeat(" ", size(letters)))
  end function

  ! Without trailing blanks, and empty if absent. Its length is no deferred one, which gfortran keeps in a
  ! variable that threads share.
  subroutine to_c(text, letters)
    character(*), intent(in), optional :: text
    character(kind=c_char), allocatable, intent(out) :: letters(:)
    if (present(text)) then
      letters = transfer(trim(text)//c_null_char, [c_null_char])
    else
      letters = [c_null_char]
    end if
  end subroutine

  integer function flag(switch)
    logical, intent(in), optional :: switch
    flag = 0
    if (present(switch)) flag = merge(1, 0, switch)
  end function

  integer function model_load(self, name, param_card, complex_mass_scheme) result(status)
    class(ampforge_model), intent(inout) :: self
    character(*), intent(in), optional :: name, param_card
    logical, intent(in), optional :: complex_mass_scheme
    character(kind=c_char), allocatable :: c_name(:), c_card(:)
    call to_c(name, c_name)
    call to_c(param_card, c_card)
    call self%free()
    status = c_model_load(c_name, c_card, flag(complex_mass_scheme), self%handle)
  end function

  integer function model_set(self, name, number) result(status)
    class(ampforge_model), intent(inout) :: self
    character(*), intent(in) :: name
    real(c_double), intent(in) :: number
    status = c_model_set(self%handle, trim(name)//c_null_char, number)
  end function

  integer function model_get(self, name, number, imaginary) result(status)
    class(ampforge_model), intent(in) :: self
    character(*), intent(in) :: name
    real(c_double), intent(out) :: number
    real(c_double), intent(out), optional :: imaginary
    real(c_double) :: part
    status = c_model_get(self%handle, trim(name)//c_null_char, number, part)
    if (present(imaginary)) imaginary = part
  end function

  subroutine model_free(self)
    class(ampforge_model), intent(inout) :: self
    call c_model_free(self%handle)
    self%handle = c_null_ptr
  end subroutine

  integer function me_create(self, process, model, subprocess, device, precision, threads, unchecked) &
      result(status)
    class(ampforge_me), intent(inout) :: self
    character(*), intent(in) :: process
    type(ampforge_model), intent(in), optional :: model
    character(*), intent(in), optional :: subprocess, device, precision
    integer, intent(in), optional :: threads
    logical, intent(in), optional :: unchecked
    character(kind=c_char), allocatable, target :: c_subprocess(:), c_device(:), c_precision(:)
    type(c_options) :: options
    type(c_ptr) :: source
    call to_c(subprocess, c_subprocess)
    call to_c(device, c_device)
    call to_c(precision, c_precision)
    options = c_options(c_loc(c_subprocess), c_loc(c_device), c_loc(c_precision), 0, flag(unchecked))
    if (present(threads)) options%threads = threads
    call self%free()
    source = c_null_ptr
    if (present(model)) then
      source = model%handle
      if (.not. c_associated(source)) then
        status = c_refuse("the model has not been loaded"//c_null_char)
        return
      end if
    end if
    status = c_me_create(source, trim(process)//c_null_char, options, self%handle)
  end function

  subroutine me_free(self)
    class(ampforge_me), intent(inout) :: self
    call c_me_free(self%handle)
    self%handle = c_null_ptr
  end subroutine

  pure integer function me_particles(self)
    class(ampforge_me), intent(in) :: self
    me_particles = c_me_particles(self%handle)
  end function

  integer function me_describe(self, pdg_codes, masses) result(status)
    class(ampforge_me), intent(in) :: self
    integer(c_int), allocatable, intent(out) :: pdg_codes(:)
    real(c_double), allocatable, intent(out) :: masses(:)
    allocate (pdg_codes(self%particles()), masses(self%particles()))
    status = c_me_describe(self%handle, pdg_codes, masses)
  end function

  ! Sets `status` unless it holds an error already, or the shapes agree.
  subroutine expect(name, found, wanted, status)
    character(*), intent(in) :: name
    integer, intent(in) :: found(:), wanted(:)
    integer, intent(inout) :: status
    character(120) :: message
    if (status /= AMPFORGE_OK .or. all(found == wanted)) return
    write (message, '(2a, *(i0, :, ", "))') name, " must have the extents ", wanted
    status = c_refuse(trim(message)//c_null_char)
  end subroutine

  integer function me_random_momenta(self, energy, seed, momenta) result(status)
    class(ampforge_me), intent(in) :: self
    real(c_double), intent(in) :: energy
    integer, intent(in) :: seed
    real(c_double), intent(out), contiguous :: momenta(:, :, :)
    status = AMPFORGE_OK
    if (c_associated(self%handle)) &
      call expect("momenta", shape(momenta), [4, self%particles(), size(momenta, 3)], status)
    if (status /= AMPFORGE_OK) return
    status = c_me_random_momenta(self%handle, size(momenta, 3, c_size_t), energy, seed, momenta, c_null_ptr)
  end function

  ! `momenta` is (0:3, particle, event) or, with `columns`, (event, 0:3, particle).
  integer function me_evaluate(self, momenta, values, alpha_s, scale, helicity_random, helicities, &
                               colour_random, colours, colour_correlations, spin_correlations, columns) &
      result(status)
    class(ampforge_me), intent(in) :: self
    real(c_double), intent(in), contiguous, target :: momenta(:, :, :)
    real(c_double), intent(out), contiguous, target :: values(:)
    real(c_double), intent(in), contiguous, target, optional :: alpha_s(:), scale(:)
    real(c_double), intent(in), contiguous, target, optional :: helicity_random(:), colour_random(:)
    integer(c_int), intent(out), contiguous, target, optional :: helicities(:, :), colours(:, :, :)
    real(c_double), intent(out), contiguous, target, optional :: colour_correlations(:, :, :)
    real(c_double), intent(out), contiguous, target, optional :: spin_correlations(:, :, :, :)
    logical, intent(in), optional :: columns
    type(c_batch) :: batch
    integer :: n, legs
    n = size(values)
    legs = self%particles()
    status = AMPFORGE_OK
    if (legs == 0) status = c_refuse("the matrix element has not been created"//c_null_char)
    batch%events = n
    if (flag(columns) == 1) then
      call expect("momenta", shape(momenta), [n, 4, legs], status)
      batch%event = 1
      batch%component = n
      batch%particle = 4*batch%component
    else
      call expect("momenta", shape(momenta), [4, legs, n], status)
    end if
    if (status /= AMPFORGE_OK .or. n == 0) return
    batch%momenta = c_loc(momenta)
    batch%values = c_loc(values)
    if (present(alpha_s)) call take("alpha_s", shape(alpha_s), [n], c_loc(alpha_s), batch%alpha_s)
    if (present(scale)) call take("scale", shape(scale), [n], c_loc(scale), batch%scale)
    if (present(helicity_random)) &
      call take("helicity_random", shape(helicity_random), [n], c_loc(helicity_random), batch%helicity_random)
    if (present(colour_random)) &
      call take("colour_random", shape(colour_random), [n], c_loc(colour_random), batch%colour_random)
    if (present(helicities)) &
      call take("helicities", shape(helicities), [legs, n], c_loc(helicities), batch%helicities)
    if (present(colours)) call take("colours", shape(colours), [2, legs, n], c_loc(colours), batch%colours)
    if (present(colour_correlations)) &
      call take("colour_correlations", shape(colour_correlations), [legs, legs, n], &
                c_loc(colour_correlations), batch%colour_correlations)
    if (present(spin_correlations)) &
      call take("spin_correlations", shape(spin_correlations), [4, 4, legs, n], c_loc(spin_correlations), &
                batch%spin_correlations)
    if (status == AMPFORGE_OK) status = c_me_evaluate(self%handle, batch)
  contains
    subroutine take(name, found, wanted, address, field)
      character(*), intent(in) :: name
      integer, intent(in) :: found(:), wanted(:)
      type(c_ptr), intent(in) :: address
      type(c_ptr), intent(out) :: field
      call expect(name, found, wanted, status)
      field = address
    end subroutine
  end function

  ! One event, with the arrays of POWHEG's setborn.
  integer function me_evaluate_one(self, momenta, born, alpha_s, colour_correlations, spin_correlations) &
      result(status)
    class(ampforge_me), intent(in) :: self
    real(c_double), intent(in), contiguous, target :: momenta(:, :)
    real(c_double), intent(out), target :: born
    real(c_double), intent(in), target, optional :: alpha_s
    real(c_double), intent(out), contiguous, target, optional :: colour_correlations(:, :)
    real(c_double), intent(out), contiguous, target, optional :: spin_correlations(:, :, :)
    type(c_batch) :: batch
    integer :: legs
    legs = self%particles()
    status = AMPFORGE_OK
    if (legs == 0) status = c_refuse("the matrix element has not been created"//c_null_char)
    call expect("momenta", shape(momenta), [4, legs], status)
    batch%events = 1
    batch%momenta = c_loc(momenta)
    batch%values = c_loc(born)
    if (present(alpha_s)) batch%alpha_s = c_loc(alpha_s)
    if (present(colour_correlations)) then
      call expect("colour_correlations", shape(colour_correlations), [legs, legs], status)
      batch%colour_correlations = c_loc(colour_correlations)
    end if
    if (present(spin_correlations)) then
      call expect("spin_correlations", shape(spin_correlations), [4, 4, legs], status)
      batch%spin_correlations = c_loc(spin_correlations)
    end if
    if (status == AMPFORGE_OK) status = c_me_evaluate(self%handle, batch)
  end function

end module
