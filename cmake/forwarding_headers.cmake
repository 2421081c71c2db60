# Generates the headers that Kokkos has for the parts of a public header. Here each brings the whole.

# Writes <PREFIX><name>.hpp for each further argument.
function(granum_forward whole prefix)
  foreach(name IN LISTS ARGN)
    file(CONFIGURE OUTPUT include/${prefix}${name}.hpp CONTENT "#include <${whole}>\n")
  endforeach()
endfunction()

granum_forward(Kokkos_StdAlgorithms.hpp std_algorithms/Kokkos_
    AdjacentDifference AdjacentFind AllOf AnyOf BeginEnd Copy CopyBackward CopyIf CopyN Count CountIf Distance Equal
    ExclusiveScan Fill FillN Find FindEnd FindFirstOf FindIf FindIfNot ForEach ForEachN Generate GenerateN
    InclusiveScan IsPartitioned IsSorted IsSortedUntil IterSwap LexicographicalCompare MaxElement MinElement
    MinMaxElement Mismatch Move MoveBackward NoneOf PartitionCopy PartitionPoint Reduce Remove RemoveCopy RemoveCopyIf
    RemoveIf Replace ReplaceCopy ReplaceCopyIf ReplaceIf Reverse ReverseCopy Rotate RotateCopy Search SearchN ShiftLeft
    ShiftRight SwapRanges Transform TransformExclusiveScan TransformInclusiveScan TransformReduce Unique UniqueCopy)
granum_forward(Kokkos_Sort.hpp sorting/Kokkos_
    BinOpsPublicAPI BinSortPublicAPI NestedSortPublicAPI SortByKeyPublicAPI SortPublicAPI)
granum_forward(Kokkos_SIMD.hpp Kokkos_SIMD_ AVX2 AVX512 Common Common_Math NEON SVE Scalar)
granum_forward(Kokkos_Graph.hpp Kokkos_ GraphNode Graph_fwd)
granum_forward(Kokkos_Half.hpp impl/Kokkos_Half_
    FloatingPointWrapper MathematicalFunctions NumericTraits ReductionIdentity)

# Kokkos calls most of these private. Programs include them after Kokkos_Core.hpp, or with KOKKOS_IMPL_PUBLIC_INCLUDE.
granum_forward(Kokkos_Core.hpp KokkosExp_ MDRangePolicy)
granum_forward(Kokkos_Core.hpp Kokkos_
    AcquireUniqueTokenImpl AnonymousSpace Concepts CopyViews ExecPolicy Extents HostSpace Layout MemoryTraits
    Parallel_Reduce PointerOwnership Rank ScratchSpace Tuners Vectorization WorkGraphPolicy)
granum_forward(Kokkos_Core.hpp impl/Kokkos_
    BuiltinReducers CStyleMemoryManagement ClockTic InitializationSettings InitializeFinalize PartitionSpace Profiling
    Profiling_Interface ScopeGuard SharedAlloc SharedAlloc_timpl Tools Traits Utilities)
granum_forward(Kokkos_Core.hpp View/Kokkos_View Ctor Mapping Traits)
granum_forward(Kokkos_Core.hpp View/Hooks/Kokkos_ ViewHooks)
granum_forward(Kokkos_Core.hpp Cuda/Kokkos_ Cuda CudaSpace Cuda_Error)
foreach(space IN ITEMS OpenMP Serial Threads)
  granum_forward(Kokkos_Core.hpp ${space}/Kokkos_ ${space})
endforeach()
