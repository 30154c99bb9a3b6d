# Finds the largest step in a signal, on the best device.
#
#   julia demo.jl FILE.npy

include("Weft.jl")
using .Weft

@noinline function describe_signal(device::Device, path::AbstractString)
    x = Weft.load(device, path)
    println("array          ", Weft.dtype(x), " ", size(x))
    println("nbytes         ", Weft.nbytes(x))

    # In float64 no step wraps around. The first element of an adjacent difference is no step.
    differences = Weft.adjacent_difference(Weft.flatten(Weft.cast(x, "float64")))
    steps = @view differences[2:end]
    println("first steps    ", join(Vector{Float64}(@view steps[1:3]), " "))
    argmax = Weft.reduce_all("argmax", Weft.apply("abs", steps); skip_nan=true)
    index = Int(only(Vector{Float64}(argmax))) + 1
    if index == 0
        println("largest step   none")
    else
        step = only(Vector{Float64}(@view steps[index:index]))
        println("largest step   ", step, " at index ", index)
    end
end

function main(arguments)
    if length(arguments) != 1
        println(stderr, "usage: julia demo.jl FILE.npy")
        return 1
    end
    try
        device = Device()
        println("device         ", Weft.name(device))
        println("global memory  ", Weft.global_mem_size(device))
        println("local memory   ", Weft.local_mem_size(device))
        describe_signal(device, only(arguments))
        GC.gc()  # Runs the finalizers of its arrays.
        println("bytes in use   ", Weft.bytes_in_use(device))
        return 0
    catch error
        error isa WeftError || rethrow()
        println(stderr, "demo: ", error.message)
        return 1
    end
end

exit(main(ARGS))
