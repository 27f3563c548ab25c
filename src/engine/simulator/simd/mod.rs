//! Operations on a whole wave in the host's SIMD instructions, and the choice among those.
//!
//! On x86, [`HostVectors::run`] compiles its work for AVX-512, for AVX2 and for the baseline, and picks
//! the widest that the host supports. Only code that is inlined there benefits, hence `inline(always)`.

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod avx2;
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod avx512;

use fearless_simd::Level;

use super::lanes::{LANES, Lanes, contains, each, extremes, set_where};

/// The vector instructions that this host has.
#[derive(Clone, Copy)]
pub(crate) struct HostVectors(pub Level);

/// Returns `$result` if the host has these extensions of x86, with their token bound to `$token`.
macro_rules! on_x86 {
    ($host:expr, $($level:ident($token:pat) => $result:expr),+ $(,)?) => {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        match $host.0 {
            $(fearless_simd::Level::$level($token) => return $result,)+
            _ => {}
        }
    };
}
pub(crate) use on_x86;

impl HostVectors {
    pub const BASELINE: Self = Self(Level::baseline());

    pub fn detect() -> Self {
        Self(Level::new())
    }

    /// Calls `work`, which should be marked `#[inline(always)]`. It gets a copy of `self` that the
    /// compiler can constant-fold.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce(Self) -> R) -> R {
        on_x86!(self, Avx512(it) => extended(it, work), Avx2(it) => extended(it, work));
        baseline(work)
    }

    /// Copies the `lanes` of `from`, and leaves the others.
    #[inline(always)]
    pub fn merge(self, lanes: u64, into: &mut Lanes, from: &Lanes) {
        if lanes == u64::MAX {
            *into = *from;
            return;
        }
        on_x86!(self,
            Avx512(it) => avx512::merge(it, lanes, into, from),
            Avx2(it) => avx2::merge(it, lanes, into, from),
        );
        for lane in 0..LANES {
            let mask = u32::from(contains(lanes, lane)).wrapping_neg();
            into[lane] ^= (into[lane] ^ from[lane]) & mask;
        }
    }

    /// The `lanes` of `words`, with the first of those in place of the others.
    #[inline(always)]
    pub fn or_first(self, lanes: u64, words: &Lanes) -> Lanes {
        let mut filled = [words[lanes.trailing_zeros() as usize % LANES]; LANES];
        self.merge(lanes, &mut filled, words);
        filled
    }

    /// Starts to load `words` into the cache.
    #[inline(always)]
    pub fn prefetch<T>(self, words: &Lanes<T>) {
        cfg_select! {
            any(target_arch = "x86", target_arch = "x86_64") => {
                let Some(avx2) = self.0.as_avx2() else { return };
                for line in words.as_chunks::<16>().0 {
                    avx2::prefetch(avx2, line.as_ptr().cast());
                }
            }
            _ => _ = words,
        }
    }

    /// Whether these are the vectors of most hosts, which deserve more code.
    #[inline(always)]
    pub fn is_wide(self) -> bool {
        cfg_select! {
            any(target_arch = "x86", target_arch = "x86_64") => self.0.as_avx2().is_some(),
            _ => true,
        }
    }

    /// Whether the `key` of any word in these rows exceeds `bound`.
    #[inline(always)]
    pub fn any_above<const N: usize>(
        self,
        rows: [&Lanes; N],
        bound: u32,
        key: impl Fn(u32) -> u32,
    ) -> bool {
        let keys = each(|lane| rows.iter().fold(0, |most, row| key(row[lane]).max(most)));
        on_x86!(self,
            Avx512(it) => avx512::any_above(it, &keys, bound),
            Avx2(it) => avx2::any_above(it, &keys, bound),
        );
        extremes(&keys).1 > bound
    }

    /// The lanes whose word is not 0.
    #[inline(always)]
    pub fn nonzero(self, words: &Lanes) -> u64 {
        on_x86!(self,
            Avx512(it) => avx512::nonzero(it, words),
            Avx2(it) => avx2::nonzero(it, words),
        );
        set_where(|lane| words[lane] != 0)
    }
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
#[inline(always)]
fn extended<R>(token: impl fearless_simd::Simd, work: impl FnOnce(HostVectors) -> R) -> R {
    token.vectorize(
        #[inline(always)]
        move || work(HostVectors(token.level())),
    )
}

/// Out of line, so that the caller of a wider copy sets up no stack frame for this one.
#[inline(never)]
fn baseline<R>(work: impl FnOnce(HostVectors) -> R) -> R {
    work(HostVectors::BASELINE)
}

/// Defines a function that boxes an operation on a wave, compiled for this host. A call then goes
/// straight there, which is faster than through [`HostVectors::run`].
macro_rules! vectorizer {
    (fn $name:ident($state:ty, $operands:ty) $(-> $result:ty)?) => {
        fn $name(
            work: impl Fn(HostVectors, &mut $state, &$operands) $(-> $result)? + Send + Sync + 'static,
        ) -> Box<dyn Fn(&mut $state, &$operands) $(-> $result)? + Send + Sync> {
            simd::vectorizer!(Avx512: for_avx512($state, $operands) $(-> $result)?);
            simd::vectorizer!(Avx2: for_avx2($state, $operands) $(-> $result)?);
            simd::on_x86!(HostVectors::detect(),
                Avx512(it) => for_avx512(it, work),
                Avx2(it) => for_avx2(it, work),
            );
            Box::new(move |state, at| work(HostVectors::BASELINE, state, at))
        }
    };
    // A closure has the target features of the function that it is written in.
    ($level:ident: $name:ident($state:ty, $operands:ty) $(-> $result:ty)?) => {
        fearless_simd::kernel!(
            fn $name(
                token: $level,
                work: impl Fn(HostVectors, &mut $state, &$operands) $(-> $result)? + Send + Sync + 'static,
            ) -> Box<dyn Fn(&mut $state, &$operands) $(-> $result)? + Send + Sync> {
                Box::new(move |state, at| {
                    work(HostVectors(fearless_simd::Level::$level(token)), state, at)
                })
            }
        );
    };
}
pub(crate) use vectorizer;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::simulator::lanes::members;

    /// The other tests use only the widest of these.
    fn supported() -> Vec<HostVectors> {
        let mut hosts = vec![HostVectors::BASELINE, HostVectors::detect()];
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        hosts.extend(Level::new().as_avx2().map(Level::Avx2).map(HostVectors));
        hosts
    }

    #[test]
    fn sets_and_arrays_agree() {
        let mut random = fastrand::Rng::with_seed(1);
        let singles = (0..LANES).map(|lane| 1 << lane);
        for set in singles.chain([0, u64::MAX, random.u64(..), random.u64(..)]) {
            for host in supported() {
                let mut merged = [7; LANES];
                host.merge(set, &mut merged, &each(|it| it as u32 + 8));
                assert_eq!(set_where(|lane| merged[lane] == lane as u32 + 8), set);
                assert_eq!(set_where(|lane| merged[lane] == 7), !set);
                let one_bit = each(|lane| u32::from(contains(set, lane)) << (lane % 32));
                assert_eq!(host.nonzero(&one_bit), set);
            }
            assert_eq!(set_where(|lane| contains(set, lane)), set);
            assert_eq!(members(set).map(|lane| 1 << lane).sum::<u64>(), set);
        }
    }

    #[test]
    fn a_key_above_the_bound_is_found_in_any_lane_and_row() {
        for (host, lane) in supported()
            .into_iter()
            .flat_map(|host| (0..LANES).map(move |it| (host, it)))
        {
            for bound in [1, i32::MAX as u32, u32::MAX - 1] {
                let at = [!bound; LANES];
                let above = each(|it| !(bound + u32::from(it == lane)));
                let found = |rows| host.any_above(rows, bound, |word| !word);
                assert!(!found([&at, &at]));
                assert!(found([&above, &at]) && found([&at, &above]));
            }
        }
    }
}
