//! Traversal of a directed graph whose nodes are indices.

/// The nodes reachable from `roots`, in reverse postorder: each precedes its successors, except
/// along back edges. `is_new` marks a node as visited, and returns whether it was unvisited.
pub(crate) fn reverse_postorder<Successors: Iterator<Item = usize>>(
    roots: impl IntoIterator<Item = usize>,
    mut is_new: impl FnMut(usize) -> bool,
    successors: impl Fn(usize) -> Successors,
) -> Vec<usize> {
    let (mut order, mut path) = (Vec::new(), Vec::new());
    for root in roots {
        path.extend(is_new(root).then(|| (root, successors(root))));
        while let Some((node, rest)) = path.last_mut() {
            match rest.find(|&it| is_new(it)) {
                Some(next) => path.push((next, successors(next))),
                None => {
                    order.push(*node);
                    path.pop();
                }
            }
        }
    }
    order.reverse();
    order
}
