# Programs may include one standard algorithm by name, as <std_algorithms/Kokkos_CopyIf.hpp>. Each header brings all.
foreach(name IN ITEMS
    AdjacentDifference AdjacentFind AllOf AnyOf BeginEnd Copy CopyBackward CopyIf CopyN Count CountIf Distance Equal
    ExclusiveScan Fill FillN Find FindEnd FindFirstOf FindIf FindIfNot ForEach ForEachN Generate GenerateN
    InclusiveScan IsPartitioned IsSorted IsSortedUntil IterSwap LexicographicalCompare MaxElement MinElement
    MinMaxElement Mismatch Move MoveBackward NoneOf PartitionCopy PartitionPoint Reduce Remove RemoveCopy RemoveCopyIf
    RemoveIf Replace ReplaceCopy ReplaceCopyIf ReplaceIf Reverse ReverseCopy Rotate RotateCopy Search SearchN ShiftLeft
    ShiftRight SwapRanges Transform TransformExclusiveScan TransformInclusiveScan TransformReduce Unique UniqueCopy)
  file(CONFIGURE OUTPUT include/std_algorithms/Kokkos_${name}.hpp CONTENT "#include <Kokkos_StdAlgorithms.hpp>\n")
endforeach()
