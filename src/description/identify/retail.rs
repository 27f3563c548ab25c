//! Matches retail names. One parser turns both the names in td/ and the user's text into `Model`s.

use alloc::string::ToString;
use alloc::vec::Vec;

use super::words::{self, Word};
use super::{Evidence, Identification, unsupported_gpus};
use crate::description::device::Chip;

/// Words after which a number belongs to another vendor's or a newer product.
const FOREIGN: [&str; 12] = [
    "intel", "nvidia", "geforce", "quadro", "matrox", "ryzen", "rx", "wx", "instinct", "xpress",
    "uhd", "iris",
];

/// Words that may stand between a model and the next.
const EDITIONS: [&str; 11] = [
    "xt", "pro", "x2", "gt", "le", "agp", "oem", "ghz", "edition", "640sp", "1024sp",
];

#[derive(Clone, Copy, PartialEq)]
enum Line<'a> {
    Hd,
    /// `Radeon` with nothing more.
    Plain,
    /// `R5`, `R7` and the like.
    Tier(&'a str),
    /// `FirePro`, `FireGL`, `FireMV` or `FireStream`.
    Fire(&'a str),
}

/// One product in a text, such as `HD 6770M`.
#[derive(Clone, Copy)]
struct Model<'a> {
    line: Line<'a>,
    /// The letters before the number, as in `V7800`.
    prefix: &'a str,
    /// 0 for the graphics of an APU, which have only a tier.
    number: u32,
    suffix: &'a str,
    mobile: bool,
    edition: Option<&'a str>,
    series: bool,
    /// Whether AMD or Radeon was named.
    branded: bool,
}

/// A retail name from td/, and its chip; `None` for a newer GPU.
type Product<'a> = (Vec<Model<'a>>, Option<Chip>);

pub(super) fn find(words: &[Word]) -> Identification {
    let found = chips_sold_as(words);
    let mut identification =
        Identification::new(found.iter().flatten().copied(), Evidence::RetailName);
    identification.may_be_newer = !identification.chips.is_empty() && found.contains(&None);
    identification
}

/// `None` stands for a newer GPU.
pub(super) fn chips_sold_as(words: &[Word]) -> Vec<Option<Chip>> {
    let wanted = models(words);
    if wanted.is_empty() {
        return Vec::new();
    }
    let supported =
        Chip::all().flat_map(|chip| chip.products().iter().map(move |name| (name, Some(chip))));
    let names = supported.chain(unsupported_gpus().products.iter().map(|name| (name, None)));
    // Parsing every name would be slow, so keep only those with the same leading digits.
    let digits: Vec<_> = wanted
        .iter()
        .map(|model| model.number.to_string())
        .collect();
    let names = names.filter(|(name, _)| {
        digits
            .iter()
            .any(|it| name.contains(it.trim_end_matches('0')))
    });
    let names: Vec<_> = names
        .map(|(name, chip)| (name.to_ascii_lowercase(), chip))
        .collect();
    let products: Vec<Product> = names
        .iter()
        .map(|(name, chip)| (models(&words::split(name)), *chip))
        .collect();
    lookup_all(&wanted, &products)
}

/// If several models in one text have a chip in common, they are taken as names of one card.
fn lookup_all(wanted: &[Model], products: &[Product]) -> Vec<Option<Chip>> {
    let is_whole_name = |(models, _): &&Product| {
        models.len() > 1
            && models.len() == wanted.len()
            && models.iter().zip(wanted).all(|(a, b)| a.is(b))
    };
    if let Some((_, chip)) = products.iter().find(is_whole_name) {
        return alloc::vec![*chip];
    }
    let each: Vec<_> = wanted
        .iter()
        .map(|model| lookup(model, products))
        .filter(|it| !it.is_empty())
        .collect();
    let any = each.concat();
    let common: Vec<_> = any
        .iter()
        .copied()
        .filter(|chip| each.iter().all(|it| it.contains(chip)))
        .collect();
    if common.is_empty() { any } else { common }
}

fn lookup(wanted: &Model, products: &[Product]) -> Vec<Option<Chip>> {
    let select = |accept: &dyn Fn(&Model) -> bool| {
        let accepted = products
            .iter()
            .filter(|(models, _)| matches!(&models[..], [only] if accept(only)));
        Some(accepted.map(|(_, chip)| *chip).collect::<Vec<_>>()).filter(|chips| !chips.is_empty())
    };
    let series = || select(&|known| known.is_in_series(wanted));
    let exact = |wanted: &Model| {
        select(&|known| known.is(wanted) && known.edition == wanted.edition)
            .or_else(|| select(&|known| known.is(wanted) && known.edition.is_none()))
    };
    let found = match wanted.line {
        Line::Hd if wanted.series && wanted.number.is_multiple_of(100) => series(),
        // Laptop owners leave out "Mobility", and anyone may leave out "Series".
        Line::Hd => exact(wanted)
            .filter(|_| {
                !wanted.branded
                    || !products
                        .iter()
                        .filter_map(|(models, _)| models.first())
                        .any(|it| it.is(wanted) && it.series)
            })
            .or_else(|| series().filter(|_| wanted.branded))
            .or_else(|| {
                exact(&Model {
                    mobile: true,
                    ..*wanted
                })
            })
            .or_else(|| {
                exact(&Model {
                    line: Line::Plain,
                    ..*wanted
                })
                .filter(|_| wanted.branded)
            }),
        // "Radeon 5870" and "Radeon 290X" merely omit the product line, but a 6950 XT is an RX.
        Line::Plain => exact(wanted).or_else(|| {
            let in_line =
                |known: &Model| matches!(known.line, Line::Hd | Line::Tier(_)) && !known.series;
            select(&|known| {
                in_line(known)
                    && known.is(&Model {
                        line: known.line,
                        ..*wanted
                    })
                    && known.edition == wanted.edition
            })
        }),
        _ => exact(wanted),
    };
    // Drivers add suffixes that are in no list. The suffix A (all-in-one) means the mobile part.
    let plain = Model {
        suffix: "",
        mobile: false,
        ..*wanted
    };
    let by_suffix = || match (wanted.line, wanted.suffix, wanted.mobile) {
        (Line::Hd, "a", _) => exact(&Model {
            mobile: true,
            ..plain
        }),
        // Among discrete cards the same number without its suffix is another chip.
        (Line::Hd, "d" | "e" | "g", _) | (Line::Hd, "", true) => {
            exact(&plain).filter(|chips| chips.iter().all(|it| it.is_some_and(Chip::is_integrated)))
        }
        _ => None,
    };
    found.or_else(by_suffix).unwrap_or_default()
}

impl Model<'_> {
    fn is(&self, other: &Model) -> bool {
        (
            self.line,
            self.prefix,
            self.number,
            self.suffix,
            self.mobile,
        ) == (
            other.line,
            other.prefix,
            other.number,
            other.suffix,
            other.mobile,
        )
    }

    /// Whether `series` is its number rounded down, as 5800 and 5000 are for 5870.
    fn is_in_series(&self, series: &Model) -> bool {
        let step = if series.number.is_multiple_of(1000) {
            1000
        } else {
            100
        };
        series.is(&Model {
            number: self.number / step * step,
            ..*self
        })
    }
}

fn models<'a>(words: &[Word<'a>]) -> Vec<Model<'a>> {
    let mut models = Vec::<Model>::new();
    let (mut foreign, mut branded, mut mobile) = (false, false, false);
    // The product line last named, and whether a model may follow without a slash.
    let (mut line, mut expects_model) = (None, false);
    for (index, word) in words.iter().enumerate() {
        let rest = &words[index + 1..];
        if word.is_brand() {
            (foreign, branded) = (false, true);
        }
        let named = match word.text {
            "mobility" => {
                mobile = true;
                Some(Line::Plain)
            }
            "radeon" => Some(Line::Plain),
            "ati" | "amd" if rest.len() == 1 => Some(Line::Plain),
            "hd" => Some(Line::Hd),
            "firepro" | "firegl" | "firemv" | "firestream" => Some(Line::Fire(word.text)),
            tier if is_tier(tier) => Some(Line::Tier(tier)),
            _ => None,
        };
        foreign |= FOREIGN.contains(&word.text) || word.text == "pro" && expects_model;
        if foreign {
            (line, expects_model) = (None, false);
        } else if let Some(named) = named {
            (line, expects_model) = (Some(named), true);
            if branded
                && matches!(named, Line::Tier(_))
                && rest.first().and_then(parts).is_none_or(|it| it.1 < 100)
            {
                models.push(Model::new(named, ("", 0, ""), rest, false, branded));
            }
        } else if let (Some(line), Some(parts)) = (line, parts(word))
            && (expects_model || word.gap.contains('/'))
            && parts.1 >= 100
        {
            models.push(Model::new(line, parts, rest, mobile, branded));
            expects_model = false;
        } else if word.text != "3d" {
            expects_model = false;
            line = line.filter(|_| EDITIONS.contains(&word.text));
        }
    }
    // A line of pci.ids has about ten. The limit bounds the time spent on pathological input.
    models.truncate(16);
    models
}

impl<'a> Model<'a> {
    fn new(
        line: Line<'a>,
        parts: (&'a str, u32, &'a str),
        rest: &[Word<'a>],
        mobile: bool,
        branded: bool,
    ) -> Self {
        let (prefix, number, suffix) = parts;
        let next = rest.first().map_or("", |word| word.text);
        let suffix = match (line, suffix, next) {
            (Line::Hd, "", "m") | (Line::Tier(_), "", "x" | "x2") => next,
            _ => suffix,
        };
        // Mobility Radeon HD 5870 and HD 5870M are one name, but the Radeon 610M is no 610.
        let has_m = suffix == "m" && number >= 1000 && !matches!(line, Line::Fire(_));
        let needs_mobility =
            line == Line::Hd || line == Line::Plain || line == Line::Fire("firegl");
        Self {
            line,
            prefix,
            number,
            suffix: if has_m { "" } else { suffix },
            mobile: has_m || (mobile || next == "mobility" && rest.len() == 1) && needs_mobility,
            edition: Some(next).filter(|&next| next == "xt" || next == "640sp"),
            series: next == "series",
            branded,
        }
    }
}

fn is_tier(word: &str) -> bool {
    matches!(
        word.as_bytes(),
        [b'r', b'1'..=b'9'] | [b'r', b'1'..=b'9', b'e']
    )
}

/// The letters, the number and the rest of a word such as `m275x`.
fn parts<'a>(word: &Word<'a>) -> Option<(&'a str, u32, &'a str)> {
    let (prefix, rest) = word.letters_and_rest();
    let (number, suffix) = rest.split_at(
        rest.find(|c: char| !c.is_ascii_digit())
            .unwrap_or(rest.len()),
    );
    Some((prefix, number.parse().ok()?, suffix))
}
