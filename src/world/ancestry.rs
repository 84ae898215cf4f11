//! Works something out for colliders that ride on each other, once for each, however long their chains are.

/// Gives each item what `inherit` makes of its index and of what its parent got. An item whose parents lead in a
/// circle gets `None`.
pub fn inherited<T: Copy>(parents: &[Option<usize>], inherit: impl Fn(usize, Option<T>) -> T) -> Vec<Option<T>> {
    let mut values = vec![None; parents.len()];
    let mut is_seen = vec![false; parents.len()];
    let mut chain = Vec::new();
    for first in 0..parents.len() {
        let mut next = Some(first);
        while let Some(item) = next.filter(|&item| !is_seen[item]) {
            is_seen[item] = true;
            chain.push(item);
            next = parents[item];
        }
        for item in chain.drain(..).rev() {
            values[item] = match parents[item] {
                None => Some(inherit(item, None)),
                Some(parent) => values[parent].map(|value| inherit(item, Some(value))),
            };
        }
    }
    values
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    #[test]
    fn each_item_is_worked_out_once_and_a_circle_not_at_all() {
        let parents = [Some(2), None, Some(1), Some(0), Some(5), Some(4), Some(5)];
        let calls = Cell::new(0);
        let depths = super::inherited(&parents, |_, above| {
            calls.set(calls.get() + 1);
            above.map_or(0, |depth: u32| depth + 1)
        });
        assert_eq!(depths, [Some(2), Some(0), Some(1), Some(3), None, None, None]);
        assert_eq!(calls.get(), 4);
    }
}
