"""Makes machine code for entries alone.

Numba optimises every function together with all that it calls, and emits machine code for each. A kernel deep in the
call graph is then compiled once for every caller above it. Here a kernel is only simplified, and kept as bitcode.
"""

from functools import cache
from typing import Any

import llvmlite.binding as llvm
from numba.core.codegen import CodeLibrary, JITCodeLibrary
from numba.core.runtime import rtsys


class KernelLibrary(CodeLibrary):  # type: ignore[misc]
    """A kernel's bitcode, and that of all that it calls."""

    def __init__(self, codegen: Any, name: str, modules: dict[str, bytes] | None = None) -> None:
        super().__init__(codegen, name)
        self.modules = modules or {}

    def add_ir_module(self, ir_module: Any) -> None:
        self.modules |= _by_symbols(_simplified(ir_module, self.codegen))

    def add_linking_library(self, library: Any) -> None:
        self.modules |= _modules_of(library)

    @property
    def has_dynamic_globals(self) -> bool:
        return _holds_addresses(self.modules)

    def finalize(self) -> None:
        self._finalized = True

    def get_function(self, name: str) -> Any:
        raise NotImplementedError("A kernel is compiled as a part of its entries.")

    get_llvm_str = get_asm_str = get_function


class EntryLibrary(JITCodeLibrary):  # type: ignore[misc]
    """An entry, with a private copy of each kernel that it calls."""

    def __init__(self, codegen: Any, name: str) -> None:
        super().__init__(codegen, name)
        self._callees: dict[str, bytes] = {}
        self.enable_object_caching()

    def add_ir_module(self, ir_module: Any) -> None:
        self._final_module.link_in(_simplified(ir_module, self.codegen))

    def add_linking_library(self, library: Any) -> None:
        self._callees |= _modules_of(library)

    @property
    def has_dynamic_globals(self) -> bool:
        return bool(super().has_dynamic_globals or _holds_addresses(self._callees))

    def _optimize_final_module(self) -> None:
        whole = self._final_module
        own = {each.name for each in _definitions(whole)}
        for bitcode in self._callees.values():
            whole.link_in(llvm.parse_bitcode(bitcode))
        for each in _definitions(whole):
            if each.name not in own:
                each.linkage = "internal"
        passes, builder = self.codegen._module_pass_manager()
        passes.run(whole, builder)


def _holds_addresses(modules: dict[str, bytes]) -> bool:
    """Numba refers to a large constant array by its address in this process, so such code must not be cached."""
    return any("numba.dynamic.globals" in symbols for symbols in modules)


def _definitions(module: Any) -> list[Any]:
    return [each for each in (*module.functions, *module.global_variables) if not each.is_declaration]


def _simplified(ir_module: Any, codegen: Any) -> Any:
    module = llvm.parse_assembly(str(ir_module))
    passes, builder = llvm.create_new_module_pass_manager(), codegen._pass_builder()
    passes.add_sroa_pass()
    passes.add_instruction_combine_pass()
    passes.add_simplify_cfg_pass()
    passes.add_global_dead_code_eliminate_pass()  # each callee leaves an unused address behind
    passes.run(module, builder)
    return module


def _modules_of(library: Any) -> dict[str, bytes]:
    if isinstance(library, KernelLibrary):
        return library.modules
    return {} if library is rtsys.library else _modules_of_numba(library)


@cache
def _modules_of_numba(library: Any) -> dict[str, bytes]:
    """Of one of Numba's own functions, such as `min`."""
    module = library._get_module_for_linking().clone()
    for each in module.functions:
        if each.linkage == llvm.Linkage.linkonce_odr:
            each.linkage = "weak_odr"  # or the linker drops it unless its caller came first
    return _by_symbols(module)


def _by_symbols(module: Any) -> dict[str, bytes]:
    """A symbol has a function's module, name and types. The IR's own name can be the same for two functions."""
    return {" ".join(each.name for each in _definitions(module)): module.as_bitcode()}
