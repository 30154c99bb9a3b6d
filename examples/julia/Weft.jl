"""
A small binding of Weft. `WEFT_LIBRARY` is the path of libweft, if the system does not find it.

A handle is released by its finalizer, or sooner by `close`: the garbage collector cannot see
device memory, and so feels no pressure from it.
"""
module Weft

export Device, DeviceArray, WeftError

const libweft = get(ENV, "WEFT_LIBRARY", "libweft.so.1")
const Handle = Ptr{Cvoid}

const ALL_AXES = -1
const REDUCE_SKIP_NAN = 2
const SIDE_LEFT = 0

"Why a call failed. `code` is one of the `WEFT_ERROR_` constants."
struct WeftError <: Exception
    code::Int32
    message::String
end

Base.showerror(io::IO, error::WeftError) = print(io, error.message)

"Copies, releases and throws what a call returned, unless that is NULL."
function check(status::Handle)
    status == C_NULL && return
    code = @ccall libweft.WeftError_GetCode(status::Handle)::Int32
    message = unsafe_string(@ccall libweft.WeftError_GetMessage(status::Handle)::Cstring)
    @ccall libweft.WeftError_Release(status::Handle)::Cvoid
    throw(WeftError(code, message))
end

"What `call(out)` stores through its out-parameter, a `T`."
function result_of(call, ::Type{T}) where {T}
    out = Ref{T}()
    check(call(out))
    return out[]
end

# Asking by name lets the binding reach ops that are newer than it is.
dtype_constant(name) = result_of(Int32) do out
    @ccall libweft.WeftDType_FromName(name::Cstring, out::Ref{Int32})::Handle
end

op_constant(name) = result_of(Int32) do out
    @ccall libweft.WeftOp_FromName(name::Cstring, out::Ref{Int32})::Handle
end

reduction_constant(name) = result_of(Int32) do out
    @ccall libweft.WeftReduction_FromName(name::Cstring, out::Ref{Int32})::Handle
end

abstract type Owner end

"The device that `WEFT_DEVICE` names, else the best there is."
mutable struct Device <: Owner
    handle::Handle

    function Device()
        handle = result_of(Handle) do out
            @ccall libweft.WeftDevice_Open(C_NULL::Cstring, out::Ref{Handle})::Handle
        end
        return finalizer(close, new(handle))
    end
end

"A strided view of memory on a device. Its axes are in Weft's order, which is row-major."
mutable struct DeviceArray <: Owner
    handle::Handle

    DeviceArray(call::Function) = finalizer(close, new(result_of(call, Handle)))
end

# Given the owner rather than its handle, a foreign call keeps the owner alive until it returns.
Base.unsafe_convert(::Type{Handle}, owner::Owner) = owner.handle

release(device::Device) = @ccall libweft.WeftDevice_Release(device::Handle)::Cvoid
release(x::DeviceArray) = @ccall libweft.WeftArray_Release(x::Handle)::Cvoid

"Releases the handle. A second call does nothing, and any other use throws."
function Base.close(owner::Owner)
    release(owner)
    owner.handle = C_NULL
    return nothing
end

function name(device::Device)
    # The text is borrowed from the handle.
    GC.@preserve device unsafe_string(@ccall libweft.WeftDevice_GetName(device::Handle)::Cstring)
end

global_mem_size(device::Device) = @ccall libweft.WeftDevice_GetGlobalMemSize(device::Handle)::UInt64
local_mem_size(device::Device) = @ccall libweft.WeftDevice_GetLocalMemSize(device::Handle)::UInt64

bytes_in_use(device::Device) = result_of(UInt64) do out
    @ccall libweft.WeftDevice_GetPoolStats(
        device::Handle, out::Ref{UInt64}, C_NULL::Ptr{UInt64}, C_NULL::Ptr{UInt64}
    )::Handle
end

"Reads a .npy file."
load(device::Device, path::AbstractString) = DeviceArray() do out
    stream = @ccall libweft.WeftDevice_GetDefaultStream(device::Handle)::Handle
    @ccall libweft.WeftArray_LoadNpy(stream::Handle, path::Cstring, out::Ref{Handle})::Handle
end

function dtype(x::DeviceArray)
    constant = @ccall libweft.WeftArray_GetDType(x::Handle)::Int32
    return unsafe_string(@ccall libweft.WeftDType_GetName(constant::Int32)::Cstring)
end

Base.ndims(x::DeviceArray) = Int(@ccall libweft.WeftArray_GetNDim(x::Handle)::Int32)
Base.length(x::DeviceArray) = @ccall libweft.WeftArray_GetSize(x::Handle)::Int64
Base.lastindex(x::DeviceArray) = first(size(x))
nbytes(x::DeviceArray) = @ccall libweft.WeftArray_GetNBytes(x::Handle)::UInt64

function Base.size(x::DeviceArray)
    extents = @ccall libweft.WeftArray_GetShape(x::Handle)::Ptr{Int64}
    return GC.@preserve x ntuple(axis -> unsafe_load(extents, axis), ndims(x))
end

cast(x::DeviceArray, dtype::AbstractString) = DeviceArray() do out
    @ccall libweft.WeftArray_Cast(x::Handle, dtype_constant(dtype)::Int32, out::Ref{Handle})::Handle
end

"A view of a row-major array with one axis."
flatten(x::DeviceArray) = DeviceArray() do out
    @ccall libweft.WeftArray_Reshape(
        x::Handle, [-1]::Ptr{Int64}, 1::Int32, out::Ref{Handle}
    )::Handle
end

"A view of part of the first axis, counted from 1. The end is clamped."
Base.view(x::DeviceArray, part::UnitRange{<:Integer}) = DeviceArray() do out
    first(part) >= 1 || throw(BoundsError(x, part))
    start, stop = first(part) - 1, last(part)
    @ccall libweft.WeftArray_Slice(
        x::Handle, 0::Int32, start::Int64, stop::Int64, 1::Int64, out::Ref{Handle}
    )::Handle
end

"An elementwise function, such as \"abs\"."
apply(op::AbstractString, x::DeviceArray) = DeviceArray() do out
    @ccall libweft.WeftArray_Unary(op_constant(op)::Int32, x::Handle, out::Ref{Handle})::Handle
end

"`x[1]`, then `x[i] - x[i-1]`, along the first axis."
adjacent_difference(x::DeviceArray) = DeviceArray() do out
    @ccall libweft.WeftArray_AdjacentDifference(
        op_constant("subtract")::Int32, x::Handle, 0::Int32, SIDE_LEFT::Int32, out::Ref{Handle}
    )::Handle
end

Base.@kwdef struct ReduceOptions
    struct_size::UInt64 = sizeof(ReduceOptions)
    flags::UInt64 = 0
    correction::Float64 = 0
    dtype::Int32 = 0
    reserved::Int32 = 0
end

"A reduction, such as \"argmax\", of all elements. Positions count from 0."
reduce_all(reduction::AbstractString, x::DeviceArray; skip_nan=false) = DeviceArray() do out
    options = ReduceOptions(flags=skip_nan ? REDUCE_SKIP_NAN : 0)
    @ccall libweft.WeftArray_Reduce(
        reduction_constant(reduction)::Int32, x::Handle, C_NULL::Ptr{Int32}, ALL_AXES::Int32,
        options::Ref{ReduceOptions}, out::Ref{Handle}
    )::Handle
end

"Waits, and brings the elements to the host in row-major order."
function Base.Vector{Float64}(x::DeviceArray)
    wide = cast(x, "float64")
    try
        values = Vector{Float64}(undef, length(wide))
        check(@ccall libweft.WeftArray_ToHost(
            wide::Handle, values::Ptr{Float64}, sizeof(values)::UInt64
        )::Handle)
        return values
    finally
        close(wide)
    end
end

end
