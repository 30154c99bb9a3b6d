! Finds the largest step in a signal, on the best device.
!
!   gfortran weft_c.f90 weft.f90 demo.f90 -lweft -o demo && ./demo FILE.npy
program demo
  use, intrinsic :: iso_fortran_env, only: error_unit, int64, real64
  use weft, only: weft_array, weft_device, weft_error
  implicit none (type, external)

  character(*), parameter :: line = "(a, t16, *(g0, :, 1x))"

  if (command_argument_count() /= 1) call fail("usage: demo FILE.npy")
  block
    type(weft_device) :: device

    call device%open()
    print line, "device", device%name()
    print line, "global memory", device%global_mem_size()
    print line, "local memory", device%local_mem_size()
    call describe_signal(device, first_argument()) ! Its arrays are released as it returns.
    print line, "bytes in use", device%bytes_in_use()
  end block

contains

  subroutine describe_signal(device, path)
    type(weft_device), intent(in) :: device
    character(*), intent(in) :: path
    type(weft_array) :: x, wide, signal, differences, steps, magnitudes, part
    type(weft_error) :: error
    real(real64), allocatable :: values(:)
    integer(int64) :: position

    call device%load(path, x, error)
    if (error%code /= 0) call fail("demo: "//error%message)
    print line, "array", x%dtype(), x%extents()
    print line, "nbytes", x%nbytes()

    ! In float64 no step wraps around. The first element of an adjacent difference is no step.
    call x%to_float64(wide)
    call wide%flatten(signal)
    call signal%adjacent_difference(differences)
    call differences%section(2_int64, huge(0_int64), steps)
    call steps%section(1_int64, 3_int64, part)
    call part%to_host(values)
    print line, "first steps", values

    call steps%magnitudes(magnitudes)
    call magnitudes%argmax(position)
    if (position == 0) then
      print line, "largest step", "none"
    else
      call steps%section(position, position, part)
      call part%to_host(values)
      print line, "largest step", values, "at index", position
    end if
  end subroutine

  function first_argument() result(text)
    character(:), allocatable :: text
    integer :: length

    call get_command_argument(1, length=length)
    allocate (character(length) :: text)
    call get_command_argument(1, text)
  end function

  subroutine fail(message)
    character(*), intent(in) :: message
    write (error_unit, "(a)") message
    stop 1, quiet=.true.
  end subroutine
end program
