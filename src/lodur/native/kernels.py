"""The machine code that Python runs, gathered into an object file that needs only the C library."""

from functools import cache
from typing import Any

import llvmlite.binding as llvm

from lodur.body import ragdoll
from lodur.body.tracking import fitting, skills
from lodur.core.entries import care, commands, grips, reports
from lodur.core.entries.quirks import draw_quirks
from lodur.core.tick import tick
from lodur.jit import COMPILED, load_entries
from lodur.motion.avatars import mapper
from lodur.native.entries import pose_in_world, whole_steps
from lodur.native.hosting import HOSTING_ENTRIES
from lodur.native.kinematic import KINEMATIC_ENTRIES
from lodur.native.platforms import Platform

SYMBOL_PREFIX = "lodur_kernel_"


@cache
def compiled_kernels() -> dict[str, Any]:
    """By name, Numba's result of compiling each entry that the library calls."""
    if not COMPILED:
        raise ValueError("The native library is made of compiled kernels. Unset NUMBA_DISABLE_JIT.")
    load_entries()
    entries: list[Any] = [
        *(tick, whole_steps, draw_quirks, reports.start_character, reports.take_animation),
        *(reports.take_poses, reports.take_contacts, reports.take_heat, reports.take_movers),
        *(commands.take_objective, commands.give_stimulus, commands.cancel_stimulus),
        *(grips.take_grip, grips.take_handhold, grips.take_layer),
        *(care.feed, care.think, care.block_airway, care.start_bleed, care.cancel_bleed, care.pierce),
        *(care.sever, care.tie_tourniquet, care.transfuse, care.inject, care.heal, care.kill),
        *(skills.observe_bodies, skills.apply_actions, ragdoll.drive_joints, pose_in_world),
        *(fitting.fit_tracked, fitting.steps_behind),
        *(mapper.to_transforms, mapper.to_pose),
        *HOSTING_ENTRIES,
        *KINEMATIC_ENTRIES,
    ]
    return {each.__name__: each.overloads[each.signatures[0]] for each in entries}


def parameter_count(compiled: Any) -> int:
    return len(list(_module_of(compiled).get_function(compiled.fndesc.llvm_func_name).arguments))


def object_file(platform: Platform) -> bytes:
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    machine = llvm.Target.from_triple(platform.triple).create_target_machine(
        cpu=platform.cpu, opt=3, reloc="pic", codemodel="small"
    )
    module = llvm.parse_bitcode(_linked_bitcode())
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    builder.getModulePassManager().run(module, builder)
    return bytes(machine.emit_object(module))


@cache
def _linked_bitcode() -> bytes:
    """All but the entries is made private, so that the wrappers which speak to Python are dropped as unused."""
    whole = llvm.parse_assembly("")
    for name, compiled in compiled_kernels().items():
        module = llvm.parse_bitcode(_module_of(compiled).as_bitcode())
        function = module.get_function(compiled.fndesc.llvm_func_name)
        for each in (*module.functions, *module.global_variables):
            if not each.is_declaration:
                each.linkage = "internal"
        function.name, function.linkage, function.visibility = SYMBOL_PREFIX + name, "external", "hidden"
        whole.link_in(module)
    return bytes(whole.as_bitcode())


def _module_of(compiled: Any) -> Any:
    # What Numba itself links into a caller. Unlike `inspect_llvm`, it is there for code that came from the cache.
    return compiled.library._get_module_for_linking()
