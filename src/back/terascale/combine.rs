//! A shader's peephole optimisations, which need to know how often each value is used.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::back::ir::{Input, Operand, VReg, dce};
use crate::back::terascale::ir::{Inst, InstKind, KernelIr, channels_in};
use crate::isa::generated::terascale::Opcode::{Add, MulIeee, MuladdIeee};

pub(super) fn combine(kernel: &mut KernelIr) {
    let mut uses = SecondaryMap::<VReg, u32>::with_capacity(kernel.vreg_count);
    (kernel.blocks.values().flat_map(|it| it.uses())).for_each(|it| uses[it] += 1);
    for block in kernel.blocks.values_mut() {
        let mut products = FxHashMap::default();
        for inst in &mut block.insts {
            match inst.kind {
                InstKind::Alu(MulIeee) if uses[inst.results[0]] == 1 => {
                    products.insert(inst.results[0], [inst.inputs[0], inst.inputs[1]]);
                }
                InstKind::Alu(Add) => fuse(inst, &products),
                InstKind::Graphics(operation, channels) if !operation.has_effect() => {
                    let results = inst.results.iter().zip(channels_in(channels));
                    let used = results.filter(|it| uses[*it.0] > 0).map(|it| 1 << it.1);
                    inst.kind = InstKind::Graphics(operation, used.sum());
                    inst.results.retain(|it| uses[*it] > 0);
                }
                _ => {}
            }
        }
    }
    dce::eliminate_dead_code(kernel);
}

/// Makes a sum with one of `products` a `MULADD_IEEE`, which rounds twice as well.
fn fuse(sum: &mut Inst, products: &FxHashMap<VReg, [Input; 2]>) {
    let fused = |[product, addend]: [Input; 2]| {
        let [mut first, second] = *products.get(&product.operand.vreg()?)?;
        first.negate ^= product.negate;
        let inputs = [first, second, addend];
        let is_uniform = |it: &Input| matches!(it.operand, Operand::Uniform(_));
        let fits = !inputs.iter().all(is_uniform) && !inputs.iter().any(|it| it.absolute);
        (fits && !product.absolute).then_some(inputs)
    };
    let (mut early, mut late) = (sum.inputs[0], sum.inputs[1]);
    // In a chain of sums the later term is the new one, and its factors are likely to be ready.
    if early.operand.vreg() > late.operand.vreg() {
        (early, late) = (late, early);
    }
    if let Some(inputs) = fused([late, early]).or_else(|| fused([early, late])) {
        (sum.kind, sum.inputs) = (InstKind::Alu(MuladdIeee), inputs.into());
    }
}
