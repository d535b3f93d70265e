"""A tracing compiler: runs a formula once on symbols, and emits SIMD code that evaluates it for eight worlds at once.

Plain numbers in the formula are folded away, so a product of sparse matrices costs only its non-zero terms.
"""

import ctypes
from collections.abc import Callable
from math import factorial, prod, tau
from typing import Any

import llvmlite.binding as llvm
import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

LANES = 8
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_FUSED = ("contract", "nsz")


class SimdFloat:
    """A symbolic float with one SIMD lane for each world. A comparison gives a mask for `select`."""

    def __init__(self, builder: Any, value: Any) -> None:
        self._builder, self.value = builder, value

    def __add__(self, other: Any) -> Any:
        return self if _is(other, 0) else self._apply("fadd", self, other)

    def __sub__(self, other: Any) -> Any:
        return self if _is(other, 0) else self._apply("fsub", self, other)

    def __rsub__(self, other: Any) -> Any:
        return self._apply("fsub", other, self)

    def __mul__(self, other: Any) -> Any:
        return 0.0 if _is(other, 0) else self if _is(other, 1) else self._apply("fmul", self, other)

    def __truediv__(self, other: Any) -> Any:
        return self * (1.0 / other)

    def __rtruediv__(self, other: Any) -> Any:
        return self._apply("fdiv", other, self)

    def __neg__(self) -> Any:
        return 0.0 - self

    def __lt__(self, other: Any) -> "SimdFloat":
        return SimdFloat(self._builder, self._builder.fcmp_ordered("<", self.value, _value(other)))

    def __gt__(self, other: Any) -> "SimdFloat":
        return SimdFloat(self._builder, self._builder.fcmp_ordered(">", self.value, _value(other)))

    __radd__, __rmul__ = __add__, __mul__

    def select(self, yes: Any, no: Any = 0.0) -> "SimdFloat":
        return SimdFloat(self._builder, self._builder.select(self.value, _value(yes), _value(no)))

    def clamp(self, low: Any, high: Any) -> "SimdFloat":
        raised: SimdFloat = (self > low).select(self, low)
        lowered: SimdFloat = (raised < high).select(raised, high)
        return lowered

    def sqrt(self) -> "SimdFloat":
        return self._call("sqrt")

    def ceil(self) -> "SimdFloat":
        return self._call("ceil")

    def sin_cos(self) -> tuple["SimdFloat", "SimdFloat"]:
        half = 0.5 * (self - tau * (self / tau)._call("rint"))
        square = half * half
        sine: Any = 0.0
        cosine: Any = 0.0
        for power in reversed(range(5)):
            sine = sine * square + (-1) ** power / factorial(2 * power + 1)
            cosine = cosine * square + (-1) ** power / factorial(2 * power)
        sine = sine * half
        return 2.0 * sine * cosine, 1.0 - 2.0 * sine * sine

    def _apply(self, operation: str, left: Any, right: Any) -> Any:
        if isinstance(left, np.ndarray) or isinstance(right, np.ndarray):
            return NotImplemented  # NumPy then applies the operator element by element
        return SimdFloat(self._builder, getattr(self._builder, operation)(_value(left), _value(right), flags=_FUSED))

    def _call(self, name: str) -> "SimdFloat":
        module, full_name = self._builder.module, f"llvm.{name}.v{LANES}f32"
        function = module.globals.get(full_name) or ir.Function(module, ir.FunctionType(_VECTOR, [_VECTOR]), full_name)
        return SimdFloat(self._builder, self._builder.call(function, [self.value]))


class SimdProgram:
    """`formula` takes a dict of named arrays, and returns the new values of some of them."""

    def __init__(self, shapes: dict[str, tuple[int, ...]], formula: Callable[[dict[str, Any]], dict[str, Any]]) -> None:
        self.block = np.dtype([(name, "f4", (*shape, LANES)) for name, shape in shapes.items()])
        module = ir.Module()
        function = ir.Function(module, ir.FunctionType(ir.VoidType(), [_VECTOR.as_pointer()]), "formula")
        builder = ir.IRBuilder(function.append_basic_block())
        addresses, start = {}, 0
        for name, shape in shapes.items():
            rows = range(start, start := start + prod(shape))
            addresses[name] = [builder.gep(function.args[0], [ir.IntType(32)(row)]) for row in rows]
        inputs = {
            name: np.array([SimdFloat(builder, builder.load(each, align=4)) for each in addresses[name]]).reshape(
                shape
            )[()]
            for name, shape in shapes.items()
        }
        for name, values in formula(inputs).items():
            for address, value in zip(addresses[name], np.ravel(values), strict=True):
                builder.store(_value(value), address, align=4)
        builder.ret_void()
        self._engine = _compile(module)
        self._function = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(self._engine.get_function_address("formula"))

    def run(self, blocks: NDArray[Any], times: int) -> None:
        first, function = blocks.ctypes.data, self._function
        for address in range(first, first + blocks.nbytes, blocks.itemsize):
            for _ in range(times):
                function(address)


def _compile(module: Any) -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    machine = llvm.Target.from_default_triple().create_target_machine(
        cpu=llvm.get_host_cpu_name(), features=llvm.get_host_cpu_features().flatten(), opt=1, jit=True
    )
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(str(module)), machine)
    engine.finalize_object()
    return engine


def _is(operand: Any, number: float) -> bool:
    return isinstance(operand, int | float) and operand == number


def _value(operand: Any) -> Any:
    return operand.value if isinstance(operand, SimdFloat) else _VECTOR([float(operand)] * LANES)
