//! The answer to a `clGet…Info` query, as the bytes that C expects.

use crate::handle::Ref;

pub struct Info(pub Vec<u8>);

impl Info {
    /// A string, which gets its terminating zero.
    pub fn text(text: impl AsRef<[u8]>) -> Info {
        Info([text.as_ref(), &[0]].concat())
    }

    pub fn list<T: Into<Info>>(items: impl IntoIterator<Item = T>) -> Info {
        Info(items.into_iter().flat_map(|it| it.into().0).collect())
    }
}

macro_rules! from_numbers {
    ($($number:ty)*) => {$(
        impl From<$number> for Info {
            fn from(number: $number) -> Info {
                Info(number.to_ne_bytes().into())
            }
        }
    )*};
}

from_numbers!(i32 u32 u64 isize usize);

impl From<bool> for Info {
    fn from(truth: bool) -> Info {
        u32::from(truth).into()
    }
}

impl<T> From<&Ref<T>> for Info {
    fn from(object: &Ref<T>) -> Info {
        object.handle().addr().into()
    }
}

impl<T> From<Option<&Ref<T>>> for Info {
    fn from(object: Option<&Ref<T>>) -> Info {
        object.map_or(0usize.into(), Info::from)
    }
}
