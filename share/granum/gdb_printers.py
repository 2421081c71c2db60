"""Shows a Kokkos::View in gdb by its label, extents and elements. Load it with: source PATH/gdb_printers.py

It only reads memory and calls nothing in the program, so it works on a core file too.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator

import gdb

GPU_SPACES = ("Kokkos::CudaSpace", "Kokkos::HIPSpace", "granum::CheckedSpace")
# Where an allocation's record has the address of its label; see src/memory/allocation.hpp.
LABEL_OFFSET = 16


class ViewPrinter:
    def __init__(self, storage: gdb.Value, layout: str, shape: list[int], space: str) -> None:
        dynamic, *fixed = shape
        rank = dynamic + len(fixed)
        numbers = storage["map"]["numbers_"]
        self.extents = [int(numbers[r]) for r in range(dynamic)] + fixed
        # Mapping does not store the stride that is known to be 1.
        stored = [int(numbers[dynamic + r]) for r in range(rank if layout == "Stride" else rank - 1)]
        self.strides = {"Left": [1, *stored], "Right": [*stored, 1], "Stride": stored}[layout][:rank]
        self.storage = storage
        self.space = space

    def label(self) -> str:
        is_managed = "NoReference" not in str(self.storage.type.strip_typedefs().template_argument(2))
        record = int(self.storage["bits_"]) & ~1 if is_managed else 0
        if record == 0:
            return ""
        text = gdb.Value(record + LABEL_OFFSET).cast(gdb.lookup_type("char").pointer().pointer()).dereference()
        return f' "{text.string(errors="replace")}"'

    def to_string(self) -> str:
        extents = f" of {' x '.join(map(str, self.extents))}" if self.extents else ""
        try:
            label = self.label()
        except gdb.MemoryError:
            return "View that has not been constructed, or has been destroyed"
        remark = ", which the host cannot read" if self.space in GPU_SPACES else ""
        return f"View{label}{extents} in {self.space}{remark if self.storage['data'] else ', with no memory'}"

    def children(self) -> Iterator[tuple[str, gdb.Value]]:
        data = self.storage["data"]
        if not data or self.space in GPU_SPACES or 0 in self.extents:
            return
        # itertools.product would list every index of a huge extent before it gives the first.
        index = [0] * len(self.extents)
        for number in itertools.count():
            for r in reversed(range(len(index))):
                number, index[r] = divmod(number, self.extents[r])
            if number > 0:
                return
            offset = sum(index[r] * self.strides[r] for r in range(len(index)))
            yield f"({', '.join(map(str, index))})", (data + offset).dereference()


def find_printer(value: gdb.Value) -> ViewPrinter | None:
    """Returns None for other types, and for a View with a layout of the program's own."""
    view = value.type.strip_typedefs()
    if view.code != gdb.TYPE_CODE_STRUCT or not str(view.unqualified()).startswith("Kokkos::View<"):
        return None
    try:
        storage = value["storage_"]
        accessor = gdb.lookup_type(f"{view.fields()[0].type}::impl_accessor").strip_typedefs()
        mapping = str(storage["map"].type.strip_typedefs())
        parts = re.search(r"Mapping<Kokkos::Layout(Left|Right|Stride), [\w:]*Shape<([^>]*)>", mapping)
        if parts is None:
            return None
        shape = [int(number) for number in re.findall(r"\d+", parts[2])]
        space = str(accessor.template_argument(1)).replace("detail::adl_barrier::", "")
        return ViewPrinter(storage, parts[1], shape, space)
    except (gdb.error, RuntimeError, IndexError):
        return None


gdb.pretty_printers.append(find_printer)
