//! Traversal of a directed graph.

/// The nodes reachable from `roots`, in reverse postorder: each precedes its successors, except
/// along back edges. `is_new` marks a node as visited, and returns whether it was unvisited.
pub(crate) fn reverse_postorder<Node: Copy, Successors: Iterator<Item = Node>>(
    roots: impl IntoIterator<Item = Node>,
    mut is_new: impl FnMut(Node) -> bool,
    successors: impl Fn(Node) -> Successors,
) -> Vec<Node> {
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
