// Two waves use one word of local memory with no barrier, but only atomically.
/*!
[config]
global_size: 128 0 0
local_size: 128 0 0
[test]
kernel_name: load_and_store
arg_out: 0 buffer int[128] repeat 1
[test]
kernel_name: unchanged
arg_out: 0 buffer int[128] repeat 5
!*/
kernel void load_and_store(global int *out) {
  local int word;
  size_t id = get_local_id(0);
  __atomic_store_n(&word, id + 1, __ATOMIC_RELAXED);
  out[id] = __atomic_load_n(&word, __ATOMIC_RELAXED) > 0;
}

kernel void unchanged(global int *out) {
  local int word;
  size_t id = get_local_id(0);
  atomic_xchg(&word, id + 1);
  out[id] = (atomic_add(&word, 0) > 0) + (atomic_and(&word, -1) > 0) + (atomic_max(&word, INT_MIN) > 0) +
            (atomic_min(&word, INT_MAX) > 0) + (atomic_min((local uint *)&word, UINT_MAX) > 0);
}
