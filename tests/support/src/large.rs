//! Kernels that repeat one construct `count` times, on which parts of LLVM's optimiser are slow.
//!
//! Each is `k(global uint *o, global const uint *a)`.

fn kernel(body: &str) -> String {
    format!(
        "kernel void k(global uint *o, global const uint *a) {{\nuint i = get_global_id(0);\n{body}}}\n"
    )
}

fn repeated(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|n| line(n) + "\n").collect()
}

/// Loops in a row, with no write between them.
pub fn loops(count: usize) -> String {
    let loops = repeated(count, |n| {
        format!("for (uint r = 0; r < a[{n}]; r++) x = x * y + a[r];")
    });
    kernel(&format!("uint x = a[i], y = a[i + 1];\n{loops}o[i] = x;\n"))
}

/// Values that all stay live through one loop.
pub fn live_values(count: usize) -> String {
    let loads = repeated(count, |n| format!("uint v{n} = a[i + {n}];"));
    let updates = repeated(count, |n| {
        format!("v{n} = v{n} * v{} + r;", (n + 1) % count)
    });
    let stores = repeated(count, |n| format!("o[i * {count} + {n}] = v{n};"));
    kernel(&format!(
        "{loads}for (uint r = 0; r < a[0]; r++) {{\n{updates}}}\n{stores}"
    ))
}

/// Functions of which each calls the one before.
pub fn calls(count: usize) -> String {
    let functions = repeated(count, |n| {
        let caller = n + 1;
        format!("uint f{caller}(uint x, uint y) {{ return f{n}(x * y + {n}, y) ^ x; }}")
    });
    let kernel = kernel(&format!("o[i] = f{count}(a[i], a[i + 1]);\n"));
    format!("uint f0(uint x, uint y) {{ return x ^ y; }}\n{functions}{kernel}")
}
