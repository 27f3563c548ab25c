//! Polynomials over numbered unknowns, with coefficients modulo 2³².

use std::collections::BTreeMap;

use smallvec::SmallVec;

/// A product of unknowns, sorted.
pub(super) type Monomial = SmallVec<[usize; 3]>;

/// No coefficient is 0.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Polynomial(BTreeMap<Monomial, i32>);

impl FromIterator<(Monomial, i32)> for Polynomial {
    fn from_iter<Terms: IntoIterator<Item = (Monomial, i32)>>(terms: Terms) -> Polynomial {
        let mut sums = BTreeMap::<_, i32>::new();
        for (monomial, coefficient) in terms {
            let sum = sums.entry(monomial).or_default();
            *sum = sum.wrapping_add(coefficient);
        }
        sums.retain(|_, sum| *sum != 0);
        Polynomial(sums)
    }
}

impl Polynomial {
    pub fn constant(value: i32) -> Polynomial {
        Polynomial::from_iter([(Monomial::new(), value)])
    }

    pub fn unknown(number: usize) -> Polynomial {
        Polynomial::from_iter([(Monomial::from_elem(number, 1), 1)])
    }

    pub fn terms(&self) -> impl Iterator<Item = (Monomial, i32)> {
        self.0.iter().map(|it| (it.0.clone(), *it.1))
    }

    pub fn unknowns(&self) -> impl Iterator<Item = usize> {
        self.0.keys().flatten().copied()
    }

    pub fn coefficient(&self, monomial: &[usize]) -> i32 {
        self.0.get(monomial).copied().unwrap_or(0)
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether it is short enough to compute with.
    pub fn is_small(&self) -> bool {
        self.0.len() <= 16 && self.0.keys().all(|it| it.len() <= 4)
    }

    pub fn plus(&self, other: &Polynomial) -> Polynomial {
        self.terms().chain(other.terms()).collect()
    }

    pub fn minus(&self, other: &Polynomial) -> Polynomial {
        let negated = other.terms().map(|it| (it.0, it.1.wrapping_neg()));
        self.terms().chain(negated).collect()
    }

    pub fn times(&self, other: &Polynomial) -> Polynomial {
        let products = self.0.iter().flat_map(|(left, factor)| {
            other.terms().map(move |(mut monomial, coefficient)| {
                monomial.extend_from_slice(left);
                monomial.sort_unstable();
                (monomial, coefficient.wrapping_mul(*factor))
            })
        });
        products.collect()
    }

    /// The terms that contain an unknown for which `is_wanted` is true.
    pub fn with_any(&self, is_wanted: impl Fn(usize) -> bool) -> Polynomial {
        let has_one = |term: &(Monomial, i32)| term.0.iter().copied().any(&is_wanted);
        self.terms().filter(has_one).collect()
    }

    /// `None` unless every term contains `unknown`.
    pub fn divided_by(&self, unknown: usize) -> Option<Polynomial> {
        let divide = |(mut monomial, coefficient): (Monomial, i32)| {
            monomial.remove(monomial.iter().position(|&it| it == unknown)?);
            Some((monomial, coefficient))
        };
        self.terms().map(divide).collect()
    }

    /// Substitutes `value` for `unknown`.
    pub fn substituted(&self, unknown: usize, value: &Polynomial) -> Polynomial {
        let expand = |(mut monomial, coefficient): (Monomial, i32)| {
            let power = monomial.iter().filter(|&&it| it == unknown).count();
            monomial.retain(|it| *it != unknown);
            let rest = Polynomial::from_iter([(monomial, coefficient)]);
            (0..power).fold(rest, |product, _| product.times(value)).0
        };
        self.terms().flat_map(expand).collect()
    }
}
