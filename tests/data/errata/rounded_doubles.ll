; DEVICE: tahiti
; STOCK: v_fract_f64
; OURS-NOT: v_fract_f64
; OURS: v_cmp_{{[gl]t}}_f64
; OURS-NOT: v_fract_f64
; STAGE: round-doubles
; ALONE: call double @llvm.trunc.f64(double %x)
; ALONE: call <2 x double> @llvm.copysign.v2f64(<2 x double> %{{.*}}, <2 x double> %pair)

define amdgpu_kernel void @k(ptr addrspace(1) %o, ptr addrspace(1) %p, double %x, <2 x double> %pair) {
  %down = call double @llvm.floor.f64(double %x)
  store double %down, ptr addrspace(1) %o
  %up = call <2 x double> @llvm.ceil.v2f64(<2 x double> %pair)
  store <2 x double> %up, ptr addrspace(1) %p
  ret void
}
