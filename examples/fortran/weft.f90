! A small binding of Weft. A variable releases its handle when it goes out of scope or is given
! another. Results come through arguments, since compilers differ on finalizing function results.
!
! As with `stat=`, a failure stops the program unless the optional argument `error` is given.
module weft
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: error_unit
  use weft_c
  implicit none (type, external)
  private
  public :: weft_error, weft_device, weft_array

  type :: weft_error
    integer :: code = 0 ! One of the WEFT_ERROR_ constants, or 0 after a success.
    character(:), allocatable :: message
  end type

  type :: weft_device
    type(c_ptr), private :: handle = c_null_ptr
  contains
    procedure :: open => open_device, name, global_mem_size, local_mem_size, bytes_in_use, load
    procedure, private :: share_device
    generic :: assignment(=) => share_device
    final :: release_device
  end type

  ! A strided view of memory on a device. Its axes are in Weft's order, which is row-major.
  type :: weft_array
    type(c_ptr), private :: handle = c_null_ptr
  contains
    procedure :: dtype, extents, nbytes, to_host
    procedure :: to_float64, flatten, section, magnitudes, adjacent_difference, argmax
    procedure, private :: share
    generic :: assignment(=) => share
    final :: release
  end type

contains

  ! A copy of a C string.
  function text_at(address) result(text)
    type(c_ptr), intent(in) :: address
    character(:), allocatable :: text
    character(kind=c_char), pointer :: characters(:)
    interface
      integer(c_size_t) function strlen(string) bind(c, name="strlen")
        import
        type(c_ptr), value :: string
      end function
    end interface

    text = ""
    if (.not. c_associated(address)) return
    call c_f_pointer(address, characters, [strlen(address)])
    text = transfer(characters, repeat(" ", size(characters)))
  end function

  ! Copies and releases what a call returned.
  subroutine check(status, error)
    type(c_ptr), intent(in) :: status
    type(weft_error), intent(out), optional :: error

    if (.not. c_associated(status)) return
    if (.not. present(error)) then
      write (error_unit, "(a)") text_at(WeftError_GetMessage(status))
      call WeftError_Release(status)
      stop 1, quiet=.true.
    end if
    error%code = WeftError_GetCode(status)
    error%message = text_at(WeftError_GetMessage(status))
    call WeftError_Release(status)
  end subroutine

  ! Opens the device that WEFT_DEVICE names, else the best there is.
  subroutine open_device(self, error)
    class(weft_device), intent(out) :: self
    type(weft_error), intent(out), optional :: error
    call check(WeftDevice_Open(c_null_ptr, self%handle), error)
  end subroutine

  impure elemental subroutine release_device(self)
    type(weft_device), intent(inout) :: self
    call WeftDevice_Release(self%handle)
    self%handle = c_null_ptr
  end subroutine

  impure elemental subroutine share_device(self, other)
    class(weft_device), intent(inout) :: self
    type(weft_device), intent(in) :: other
    call WeftDevice_Retain(other%handle)
    call WeftDevice_Release(self%handle)
    self%handle = other%handle
  end subroutine

  function name(self)
    class(weft_device), intent(in) :: self
    character(:), allocatable :: name
    name = text_at(WeftDevice_GetName(self%handle))
  end function

  integer(c_int64_t) function global_mem_size(self)
    class(weft_device), intent(in) :: self
    global_mem_size = WeftDevice_GetGlobalMemSize(self%handle)
  end function

  integer(c_int64_t) function local_mem_size(self)
    class(weft_device), intent(in) :: self
    local_mem_size = WeftDevice_GetLocalMemSize(self%handle)
  end function

  integer(c_int64_t) function bytes_in_use(self)
    class(weft_device), intent(in) :: self
    integer(c_int64_t) :: held, peak
    call check(WeftDevice_GetPoolStats(self%handle, bytes_in_use, held, peak))
  end function

  ! Reads a .npy file.
  subroutine load(self, path, out, error)
    class(weft_device), intent(in) :: self
    character(*), intent(in) :: path
    type(weft_array), intent(out) :: out
    type(weft_error), intent(out), optional :: error
    type(c_ptr) :: stream

    stream = WeftDevice_GetDefaultStream(self%handle)
    call check(WeftArray_LoadNpy(stream, trim(path)//c_null_char, out%handle), error)
  end subroutine

  impure elemental subroutine release(self)
    type(weft_array), intent(inout) :: self
    call WeftArray_Release(self%handle)
    self%handle = c_null_ptr
  end subroutine

  ! Assignment makes another reference to the same view.
  impure elemental subroutine share(self, other)
    class(weft_array), intent(inout) :: self
    type(weft_array), intent(in) :: other
    call WeftArray_Retain(other%handle)
    call WeftArray_Release(self%handle)
    self%handle = other%handle
  end subroutine

  function dtype(self)
    class(weft_array), intent(in) :: self
    character(:), allocatable :: dtype
    dtype = text_at(WeftDType_GetName(WeftArray_GetDType(self%handle)))
  end function

  function extents(self)
    class(weft_array), intent(in) :: self
    integer(c_int64_t), allocatable :: extents(:)
    integer(c_int64_t), pointer :: borrowed(:)
    call c_f_pointer(WeftArray_GetShape(self%handle), borrowed, [WeftArray_GetNDim(self%handle)])
    allocate (extents, source=borrowed)
  end function

  integer(c_int64_t) function nbytes(self)
    class(weft_array), intent(in) :: self
    nbytes = WeftArray_GetNBytes(self%handle)
  end function

  ! Waits, and brings the elements to the host in row-major order.
  subroutine to_host(self, values, error)
    class(weft_array), intent(in) :: self
    real(c_double), allocatable, target, intent(out) :: values(:)
    type(weft_error), intent(out), optional :: error
    type(weft_array) :: wide

    call self%to_float64(wide, error)
    allocate (values(WeftArray_GetSize(wide%handle)))
    if (size(values) == 0) return
    call check(WeftArray_ToHost(wide%handle, c_loc(values), wide%nbytes()), error)
  end subroutine

  subroutine to_float64(self, out, error)
    class(weft_array), intent(in) :: self
    type(weft_array), intent(out) :: out
    type(weft_error), intent(out), optional :: error
    call check(WeftArray_Cast(self%handle, WEFT_DTYPE_FLOAT64, out%handle), error)
  end subroutine

  ! A view of a row-major array with one axis.
  subroutine flatten(self, out, error)
    class(weft_array), intent(in) :: self
    type(weft_array), intent(out) :: out
    type(weft_error), intent(out), optional :: error
    call check(WeftArray_Reshape(self%handle, [-1_c_int64_t], 1, out%handle), error)
  end subroutine

  ! A view of first:last on the first axis, counted from 1. The end is clamped.
  subroutine section(self, first, last, out, error)
    class(weft_array), intent(in) :: self
    integer(c_int64_t), intent(in) :: first, last
    type(weft_array), intent(out) :: out
    type(weft_error), intent(out), optional :: error
    call check(WeftArray_Slice(self%handle, 0, first - 1, last, 1_c_int64_t, out%handle), error)
  end subroutine

  subroutine magnitudes(self, out, error)
    class(weft_array), intent(in) :: self
    type(weft_array), intent(out) :: out
    type(weft_error), intent(out), optional :: error
    call check(WeftArray_Unary(WEFT_OP_ABS, self%handle, out%handle), error)
  end subroutine

  ! x(1), then x(i) - x(i-1), along the first axis.
  subroutine adjacent_difference(self, out, error)
    class(weft_array), intent(in) :: self
    type(weft_array), intent(out) :: out
    type(weft_error), intent(out), optional :: error
    call check(WeftArray_AdjacentDifference(WEFT_OP_SUBTRACT, self%handle, 0, WEFT_SIDE_LEFT, &
                                            out%handle), error)
  end subroutine

  ! Waits for the position, counted from 1, of the largest element that is not NaN; else 0.
  subroutine argmax(self, position, error)
    class(weft_array), intent(in) :: self
    integer(c_int64_t), target, intent(out) :: position
    type(weft_error), intent(out), optional :: error
    type(WeftReduceOptions) :: options
    type(weft_array) :: found

    position = 0
    options = WeftReduceOptions(struct_size=c_sizeof(options), flags=WEFT_REDUCE_SKIP_NAN)
    call check(WeftArray_Reduce(WEFT_REDUCTION_ARGMAX, self%handle, c_null_ptr, WEFT_ALL_AXES, &
                                options, found%handle), error)
    if (.not. c_associated(found%handle)) return
    call check(WeftArray_ToHost(found%handle, c_loc(position), c_sizeof(position)), error)
    position = position + 1
  end subroutine
end module
