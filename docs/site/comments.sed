# Prepares a header for Doxygen.

# adl_barrier holds the internal types and base classes that programs meet, so it is shown under another name.
s/^namespace adl_barrier \{/} namespace granum::implicit {/
s/^\}  \/\/ namespace adl_barrier/} namespace granum::detail {/
s|^namespace granum::detail::adl_barrier|namespace granum::implicit|
s/(granum::)?detail::(\w+Base|HostExecutionSpace|PolicyTraits|RandomPool|PooledGenerator|Draws|NestedBox)</granum::implicit::\2</g

# A base class is left out if its arguments name something that is.
/granum::implicit::|public \w+Base</ s/granum::detail::|std:://g

# Doxygen must know these namespaces in order to leave them out.
s/^#pragma once/namespace std {} namespace nanobind::detail {}/

# Marks the comments, and escapes what Doxygen would take for commands or for HTML. The first is about the file.
/NOLINT|clang-format|\/\/ namespace/ b
/^ *\/\// s/([<>#%&])/\\\1/g
1 s|^// |/// @file\n/// |
s|^( *)// |\1/// |
s|([;,])  +// |\1 ///< |
