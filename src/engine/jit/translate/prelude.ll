; The start of every host module. The offsets are those of `Item` and `Region` in ../runtime/, and the
; declarations are its callbacks.

declare i64 @enter(ptr %item)
declare void @release(ptr %item, i64 %mark)
declare ptr @allocate(ptr %item, i64 %size, i64 %alignment)
declare ptr @locate(ptr %item, i64 %address)
declare void @barrier(ptr %item, i32 %number)
declare void @refuse(ptr %item, ptr %region, i64 %address, i64 %bytes, i64 %writes)
declare void @misaligned(ptr %item)
declare void @trap(ptr %item)
declare void @stop(ptr %item)

; Where a device address lies on the host.
define internal ptr @unchecked(ptr %item, ptr %region, i64 %address, i64 %bytes, i64 %writes) alwaysinline nounwind {
  %start = load i64, ptr %region
  %offset = sub i64 %address, %start
  %host.field = getelementptr i64, ptr %region, i64 3
  %host = load ptr, ptr %host.field
  %pointer = getelementptr i8, ptr %host, i64 %offset
  ret ptr %pointer
}

; The same, if all the bytes are inside the region. `writes` is 0 or 1, and picks its size.
define internal ptr @checked(ptr %item, ptr %region, i64 %address, i64 %bytes, i64 %writes) alwaysinline nounwind {
  %start = load i64, ptr %region
  %offset = sub i64 %address, %start
  %size.field = getelementptr [1 x i64], ptr %region, i64 1, i64 %writes
  %size = load i64, ptr %size.field
  %end = add i64 %offset, %bytes
  %wraps = icmp ult i64 %end, %offset
  %beyond = icmp ugt i64 %end, %size
  %outside = or i1 %wraps, %beyond
  %touches = icmp ne i64 %bytes, 0
  %wrong = and i1 %outside, %touches
  br i1 %wrong, label %fault, label %inside
fault:
  call void @refuse(ptr %item, ptr %region, i64 %address, i64 %bytes, i64 %writes)
  unreachable
inside:
  %pointer = call ptr @unchecked(ptr %item, ptr %region, i64 %address, i64 %bytes, i64 %writes)
  ret ptr %pointer
}

define internal void @check_alignment(ptr %item, i64 %address, i64 %bytes) alwaysinline nounwind {
  %excess = urem i64 %address, %bytes
  %aligned = icmp eq i64 %excess, 0
  br i1 %aligned, label %fine, label %fault
fault:
  call void @misaligned(ptr %item)
  unreachable
fine:
  ret void
}

; Ends the work-item if its group is to stop. Every loop calls this.
define internal void @poll(ptr %item) alwaysinline nounwind {
  %group.field = getelementptr i8, ptr %item, i64 64
  %group = load i64, ptr %group.field
  %stop_from.field = getelementptr i64, ptr %group.field, i64 1
  %stop_from.address = load ptr, ptr %stop_from.field
  %stop_from = load atomic volatile i64, ptr %stop_from.address monotonic, align 8
  %go_on = icmp ult i64 %group, %stop_from
  br i1 %go_on, label %fine, label %halt
halt:
  call void @stop(ptr %item)
  unreachable
fine:
  ret void
}
