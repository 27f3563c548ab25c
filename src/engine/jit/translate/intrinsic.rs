//! Intrinsics: the targets' own, those that take pointers, and those that the host has too.

use std::f64::consts::TAU;

use super::body::Body;
use super::{Result, Unsupported};
use crate::description::device::processor::BackendData;
use crate::description::generated::llvm::BACKENDS;
use crate::engine::jit::runtime::{ARGUMENTS, DISPATCH_PACKET, IMPLICIT_ARGUMENTS, ItemField};
use crate::llvm::{Function, Opcode, Value};
use crate::runtime::Access;
use crate::transforms::builtins::media;

/// Hints, and waits for what the host does at once.
const WITHOUT_EFFECT: &[&str] = &[
    "assume",
    "dbg.",
    "donothing",
    "experimental.noalias.scope.decl",
    "invariant.end",
    "lifetime.",
    "prefetch",
    "sideeffect",
    "amdgcn.buffer.wbinvl1",
    "amdgcn.s.dcache.inv",
    "amdgcn.s.sleep",
    "amdgcn.s.waitcnt",
    "amdgcn.sched.barrier",
];

/// Pure arithmetic intrinsics that every host supports. No other reaches the host's back end, which
/// might abort on it, or run it with this process's privileges.
const PORTABLE: &str = "abs acos arithmetic.fence asin atan atan2 bitreverse bswap ceil convert.from.fp16 \
    convert.to.fp16 copysign cos cosh ctlz ctpop cttz exp exp10 exp2 expect expect.with.probability fabs \
    floor fma fptosi.sat fptoui.sat frexp fshl fshr is.fpclass ldexp llrint llround log log10 log2 lrint \
    lround maximum maximumnum maxnum minimum minimumnum minnum modf nearbyint pow powi rint round roundeven \
    sadd.sat sadd.with.overflow scmp sin sincos sinh smax smin smul.with.overflow sqrt sshl.sat ssub.sat \
    ssub.with.overflow tan tanh trunc uadd.sat uadd.with.overflow ucmp umax umin umul.with.overflow ushl.sat \
    usub.sat usub.with.overflow smul.fix smul.fix.sat umul.fix umul.fix.sat vector.reverse \
    vector.reduce.add vector.reduce.and vector.reduce.fadd vector.reduce.fmax vector.reduce.fmaximum \
    vector.reduce.fmin vector.reduce.fminimum vector.reduce.fmul vector.reduce.mul vector.reduce.or \
    vector.reduce.smax vector.reduce.smin vector.reduce.umax vector.reduce.umin vector.reduce.xor";

/// Whether `name` is, less `llvm.`, the intrinsic that some back end has for a purpose.
fn is_named(name: &str, purpose: impl Fn(&BackendData) -> Option<&str>) -> bool {
    let mut names = BACKENDS.iter().filter_map(purpose);
    names.any(|it| it.strip_prefix("llvm.") == Some(name))
}

impl Body<'_> {
    pub fn intrinsic(
        &mut self,
        name: &str,
        callee: Function,
        call: Value,
    ) -> Result<Option<Value>> {
        if WITHOUT_EFFECT.iter().any(|prefix| name.starts_with(prefix)) {
            return Ok(None);
        }
        let unsupported = || Unsupported(format!("the intrinsic `{}`", callee.name()));
        let operands = self.operands(call).map_err(|_| unsupported())?;
        match (name, &operands[..]) {
            _ if is_named(name, |it| Some(it.barrier)) => {
                self.program.requirements.barriers += 1;
                self.call_prelude(
                    "barrier",
                    &[self
                        .builder
                        .int(32)
                        .constant(self.program.requirements.barriers.into())],
                );
            }
            ("trap" | "debugtrap" | "ubsantrap", _) => {
                self.call_prelude("trap", &[]);
            }
            ("memcpy" | "memcpy.inline" | "memmove", &[_, _, bytes, _]) => {
                let from = self.host_pointer(call.operand(1), bytes, Access::Read)?;
                let to = self.host_pointer(call.operand(0), bytes, Access::Write)?;
                self.builder.move_bytes(to, from, bytes);
            }
            ("memset" | "memset.inline", &[_, byte, bytes, _]) => {
                let to = self.host_pointer(call.operand(0), bytes, Access::Write)?;
                self.builder.fill_bytes(to, byte, bytes);
            }
            ("stackrestore", &[mark]) => {
                self.call_prelude("release", &[self.builder.resize_lanes(mark, 64, false)]);
            }
            _ => {
                let value = self
                    .field(name)
                    .or_else(|| self.emulated(name, call, &operands))
                    .or_else(|| self.portable(name, call, &operands));
                return value.map(Some).ok_or_else(unsupported);
            }
        }
        Ok(None)
    }

    /// An id or a size.
    fn field(&self, name: &str) -> Option<Value> {
        let (name, axis) = name.rsplit_once('.')?;
        let axis = ["x", "y", "z"].iter().position(|&known| known == axis)?;
        let mut fields = BACKENDS.iter().flat_map(|backend| {
            [
                (backend.local_id, ItemField::LocalId),
                (backend.group_id, ItemField::GroupId),
                (backend.local_size, ItemField::GroupSize),
                (backend.group_count, ItemField::GroupCount),
                (backend.global_size, ItemField::GlobalSize),
            ]
        });
        let (_, field) = fields.find(|(known, _)| known.strip_prefix("llvm.") == Some(name))?;
        let int = self.builder.int(32);
        let address =
            self.builder
                .gep(int, self.item, &[self.long(3 * field as u64 + axis as u64)]);
        Some(self.builder.load(int, address, 4))
    }

    /// Where the hardware approximates, these give the host's more exact result.
    fn emulated(&self, name: &str, call: Value, operands: &[Value]) -> Option<Value> {
        use Opcode::*;
        let (builder, ty) = (&self.builder, self.host_type(call.ty()));
        let math = |name, operands: &[Value]| builder.intrinsic(name, &[ty], operands);
        let reciprocal = |x| builder.binary(LLVMFDiv, ty.real(1.0), x);
        let low_24_bits =
            |x, signed| builder.resize_lanes(builder.resize_lanes(x, 24, false), ty.bits(), signed);
        Some(match (name, operands) {
            _ if is_named(name, |it| Some(it.implicit_arguments)) => {
                ty.splat(IMPLICIT_ARGUMENTS as i64)
            }
            _ if is_named(name, |it| it.dispatch_packet) => ty.splat(DISPATCH_PACKET as i64),
            ("amdgcn.kernarg.segment.ptr", _) => ty.splat(ARGUMENTS as i64),
            ("stacksave", _) => {
                builder.resize_lanes(self.call_prelude("enter", &[]), ty.bits(), false)
            }
            ("invariant.start" | "is.constant", _) => ty.zero(),
            ("canonicalize" | "launder.invariant.group" | "strip.invariant.group", &[x]) => x,
            ("ptrmask", &[address, mask]) if mask.ty() == ty => {
                builder.binary(LLVMAnd, address, mask)
            }
            // As the devices' multiply-add instructions, which are fused only for doubles.
            ("fmuladd", _) if ty.bits() == 64 => math("fma", operands),
            ("fmuladd", &[x, y, z]) => builder.binary(LLVMFAdd, builder.binary(LLVMFMul, x, y), z),

            ("r600.recipsqrt.ieee" | "amdgcn.rsq", _) => reciprocal(math("sqrt", operands)),
            ("amdgcn.rcp", &[x]) => reciprocal(x),
            ("amdgcn.sqrt", _) => math("sqrt", operands),
            ("amdgcn.exp2", _) => math("exp2", operands),
            ("amdgcn.log", _) => math("log2", operands),
            ("amdgcn.sin", &[turns]) => {
                math("sin", &[builder.binary(LLVMFMul, turns, ty.real(TAU))])
            }
            ("amdgcn.cos", &[turns]) => {
                math("cos", &[builder.binary(LLVMFMul, turns, ty.real(TAU))])
            }
            ("amdgcn.fmed3", &[x, y, z]) => math(
                "maxnum",
                &[
                    math("minnum", &[x, y]),
                    math("minnum", &[math("maxnum", &[x, y]), z]),
                ],
            ),
            ("amdgcn.mul.i24" | "amdgcn.mul.u24", &[x, y]) => {
                let signed = name.ends_with("i24");
                builder.binary(LLVMMul, low_24_bits(x, signed), low_24_bits(y, signed))
            }
            _ => return media::compute(builder, name, operands),
        })
    }

    /// One of [`PORTABLE`].
    fn portable(&self, name: &str, call: Value, operands: &[Value]) -> Option<Value> {
        let on_numbers = call
            .inputs()
            .into_iter()
            .chain([call])
            .all(|value| self.host_type(value.ty()) == value.ty());
        let callee = call.callee()?;
        let is_allowed = PORTABLE.split(' ').any(|allowed| allowed == name);
        if !(is_allowed && callee.is_intrinsic() && on_numbers) {
            return None;
        }
        let host = self.builder.function();
        let declaration = host
            .sibling(&callee.name())
            .unwrap_or_else(|| host.add_sibling(&callee.name(), callee.value_type()));
        let result = self.builder.call_function(declaration, operands);
        // Some give poison for some operands, as `ctlz` does for 0.
        Some(if result.ty().is_integer() {
            self.builder.freeze(result)
        } else {
            result
        })
    }
}
