! The part of the C interface that module weft uses. Fortran has no unsigned integers, so uint64_t
! is a signed integer of the same size.
module weft_c
  use, intrinsic :: iso_c_binding, only: c_char, c_double, c_int32_t, c_int64_t, c_ptr
  implicit none (type, external)

  integer(c_int32_t), parameter :: WEFT_ALL_AXES = -1
  integer(c_int32_t), parameter :: WEFT_DTYPE_FLOAT64 = 13
  integer(c_int32_t), parameter :: WEFT_OP_ABS = 33, WEFT_OP_SUBTRACT = 2
  integer(c_int32_t), parameter :: WEFT_REDUCTION_ARGMAX = 12
  integer(c_int32_t), parameter :: WEFT_SIDE_LEFT = 0
  integer(c_int64_t), parameter :: WEFT_REDUCE_SKIP_NAN = 2

  type, bind(c) :: WeftReduceOptions
    integer(c_int64_t) :: struct_size = 0, flags = 0
    real(c_double) :: correction = 0
    integer(c_int32_t) :: dtype = 0, reserved = 0
  end type

  interface
    integer(c_int32_t) function WeftError_GetCode(error) bind(c, name="WeftError_GetCode")
      import
      type(c_ptr), value :: error
    end function

    type(c_ptr) function WeftError_GetMessage(error) bind(c, name="WeftError_GetMessage")
      import
      type(c_ptr), value :: error
    end function

    subroutine WeftError_Release(error) bind(c, name="WeftError_Release")
      import
      type(c_ptr), value :: error
    end subroutine

    type(c_ptr) function WeftDType_GetName(dtype) bind(c, name="WeftDType_GetName")
      import
      integer(c_int32_t), value :: dtype
    end function

    type(c_ptr) function WeftDevice_Open(selector, out) bind(c, name="WeftDevice_Open")
      import
      type(c_ptr), value :: selector
      type(c_ptr), intent(out) :: out
    end function

    subroutine WeftDevice_Retain(device) bind(c, name="WeftDevice_Retain")
      import
      type(c_ptr), value :: device
    end subroutine

    subroutine WeftDevice_Release(device) bind(c, name="WeftDevice_Release")
      import
      type(c_ptr), value :: device
    end subroutine

    type(c_ptr) function WeftDevice_GetName(device) bind(c, name="WeftDevice_GetName")
      import
      type(c_ptr), value :: device
    end function

    integer(c_int64_t) function WeftDevice_GetGlobalMemSize(device) &
        bind(c, name="WeftDevice_GetGlobalMemSize")
      import
      type(c_ptr), value :: device
    end function

    integer(c_int64_t) function WeftDevice_GetLocalMemSize(device) &
        bind(c, name="WeftDevice_GetLocalMemSize")
      import
      type(c_ptr), value :: device
    end function

    type(c_ptr) function WeftDevice_GetDefaultStream(device) &
        bind(c, name="WeftDevice_GetDefaultStream")
      import
      type(c_ptr), value :: device
    end function

    type(c_ptr) function WeftDevice_GetPoolStats(device, in_use, held, peak) &
        bind(c, name="WeftDevice_GetPoolStats")
      import
      type(c_ptr), value :: device
      integer(c_int64_t), intent(out) :: in_use, held, peak
    end function

    type(c_ptr) function WeftArray_LoadNpy(stream, path, out) bind(c, name="WeftArray_LoadNpy")
      import
      type(c_ptr), value :: stream
      character(kind=c_char), intent(in) :: path(*)
      type(c_ptr), intent(out) :: out
    end function

    subroutine WeftArray_Retain(array) bind(c, name="WeftArray_Retain")
      import
      type(c_ptr), value :: array
    end subroutine

    subroutine WeftArray_Release(array) bind(c, name="WeftArray_Release")
      import
      type(c_ptr), value :: array
    end subroutine

    integer(c_int32_t) function WeftArray_GetDType(array) bind(c, name="WeftArray_GetDType")
      import
      type(c_ptr), value :: array
    end function

    integer(c_int32_t) function WeftArray_GetNDim(array) bind(c, name="WeftArray_GetNDim")
      import
      type(c_ptr), value :: array
    end function

    type(c_ptr) function WeftArray_GetShape(array) bind(c, name="WeftArray_GetShape")
      import
      type(c_ptr), value :: array
    end function

    integer(c_int64_t) function WeftArray_GetSize(array) bind(c, name="WeftArray_GetSize")
      import
      type(c_ptr), value :: array
    end function

    integer(c_int64_t) function WeftArray_GetNBytes(array) bind(c, name="WeftArray_GetNBytes")
      import
      type(c_ptr), value :: array
    end function

    type(c_ptr) function WeftArray_ToHost(array, data, capacity) bind(c, name="WeftArray_ToHost")
      import
      type(c_ptr), value :: array, data
      integer(c_int64_t), value :: capacity
    end function

    type(c_ptr) function WeftArray_Cast(array, dtype, out) bind(c, name="WeftArray_Cast")
      import
      type(c_ptr), value :: array
      integer(c_int32_t), value :: dtype
      type(c_ptr), intent(out) :: out
    end function

    type(c_ptr) function WeftArray_Reshape(array, extents, ndim, out) &
        bind(c, name="WeftArray_Reshape")
      import
      type(c_ptr), value :: array
      integer(c_int64_t), intent(in) :: extents(*)
      integer(c_int32_t), value :: ndim
      type(c_ptr), intent(out) :: out
    end function

    type(c_ptr) function WeftArray_Slice(array, axis, start, stop, step, out) &
        bind(c, name="WeftArray_Slice")
      import
      type(c_ptr), value :: array
      integer(c_int32_t), value :: axis
      integer(c_int64_t), value :: start, stop, step
      type(c_ptr), intent(out) :: out
    end function

    type(c_ptr) function WeftArray_Unary(op, x, out) bind(c, name="WeftArray_Unary")
      import
      integer(c_int32_t), value :: op
      type(c_ptr), value :: x
      type(c_ptr), intent(out) :: out
    end function

    type(c_ptr) function WeftArray_AdjacentDifference(op, x, axis, side, out) &
        bind(c, name="WeftArray_AdjacentDifference")
      import
      integer(c_int32_t), value :: op, axis, side
      type(c_ptr), value :: x
      type(c_ptr), intent(out) :: out
    end function

    type(c_ptr) function WeftArray_Reduce(reduction, x, axes, naxes, options, out) &
        bind(c, name="WeftArray_Reduce")
      import
      integer(c_int32_t), value :: reduction, naxes
      type(c_ptr), value :: x, axes
      type(WeftReduceOptions), intent(in) :: options
      type(c_ptr), intent(out) :: out
    end function
  end interface
end module
