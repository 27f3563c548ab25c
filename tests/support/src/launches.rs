//! Small launches of the real programs, from `launches.tsv`, and a comparison of their results.

use std::iter::{repeat_n, zip};

use fastrand::Rng;

use crate::host_float::Format;

/// One launch of one kernel.
pub struct Launch {
    pub kernel: &'static str,
    pub global_size: Vec<u32>,
    pub group_size: Vec<u32>,
    /// Keys with their values. The last that matches wins.
    settings: Vec<(&'static str, &'static str)>,
}

/// The library's `Launch` for a [`Launch`] of a `CompiledObject`, and the text of its arguments.
#[macro_export]
macro_rules! launch {
    ($launch:expr, $object:expr) => {{
        use ::radeon_target::emulate::{Launch, TextArgument};
        let (row, object) = (&$launch, &$object);
        let layout = object.kernel(row.kernel).expect(row.kernel).layout();
        let parameters = layout.unwrap().arguments().iter();
        let texts = row.arguments(parameters.map(|it| (it.name(), it.type_name())));
        let arguments = TextArgument::parse_all(&texts).expect(row.kernel);
        // With one thread, atomics take place in the same order each time.
        let launch = Launch::new(&row.global_size)
            .group_size(&row.group_size)
            .kernel(row.kernel)
            .threads(::std::num::NonZeroUsize::MIN);
        let arguments = arguments.into_iter().map(Into::into);
        (arguments.fold(launch, Launch::argument), texts)
    }};
}

/// The launches of the program `PROJECT/NAME`.
pub fn of(program: &str) -> Vec<Launch> {
    let (mut default_sizes, mut defaults, mut launches) = ("", Vec::new(), Vec::new());
    let lines = include_str!("launches.tsv").lines();
    let rows = lines.map(|line| Vec::from_iter(line.split('\t')));
    for row in rows.filter(|row| matches(row[0], program)) {
        let sizes = if row[2] == "-" { default_sizes } else { row[2] };
        let own = row.get(3).unwrap_or(&"").split_whitespace();
        let mut settings = defaults.clone();
        settings.extend(own.map(|it| it.split_once('=').unwrap()));
        if row[1] == "*" {
            (default_sizes, defaults) = (sizes, settings);
            continue;
        }
        let (global, group) = sizes.split_once('/').unwrap();
        let numbers = |text: &str| text.split('x').map(|it| it.parse().unwrap()).collect();
        launches.extend(row[1].split(' ').map(|kernel| Launch {
            kernel,
            global_size: numbers(global),
            group_size: numbers(group),
            settings: settings.clone(),
        }));
    }
    launches
}

fn matches(patterns: &str, name: &str) -> bool {
    (patterns.split('|')).any(|pattern| match pattern.split_once('*') {
        Some((start, end)) => name.starts_with(start) && name.ends_with(end),
        None => pattern == name,
    })
}

impl Launch {
    /// The arguments as `run --arg` spells them, for parameters with these names and types.
    pub fn arguments<'a>(
        &self,
        parameters: impl Iterator<Item = (&'a str, &'a str)>,
    ) -> Vec<String> {
        let mut random = Rng::with_seed(1);
        let argument = |(name, ty): (&str, &str)| {
            let by_type = format!("({ty})");
            let mut settings = self.settings.iter();
            let found = settings.rfind(|(key, _)| *key == by_type || matches(key, name));
            let (_, value) = found.unwrap_or_else(|| panic!("{}: no `{ty} {name}`", self.kernel));
            match value.split_once("]=") {
                Some((head, items)) => buffer(head, items, &mut random),
                None if value.contains(['=', ':']) => value.to_string(),
                // hashcat has its own names.
                None => format!(
                    "{}={value}",
                    ty.replace("u32", "uint").replace("u64", "ulong")
                ),
            }
        };
        parameters.map(argument).collect()
    }

    /// The first number in which two runs differ by more than rounding explains. `buffers` gives what each
    /// left in the argument with an index.
    ///
    /// A back end may fuse `a * b + c` or not, and has its own division. So halves may differ by 0.002,
    /// floats by 10⁻⁴ and doubles by 10⁻¹², relative above 1. Bytes may differ by the row's `slack`.
    pub fn difference<'a>(
        &self,
        arguments: &[String],
        buffers: impl Fn(usize) -> [Option<&'a [u8]>; 2],
    ) -> Option<String> {
        arguments.iter().enumerate().find_map(|(index, argument)| {
            let [ours, theirs] = buffers(index);
            let found = self.difference_in(argument, [ours?, theirs?])?;
            Some(format!("argument {index} of {} {found}", self.kernel))
        })
    }

    fn difference_in(&self, argument: &str, results: [&[u8]; 2]) -> Option<String> {
        if results[0] == results[1] {
            return None;
        }
        let slack = self.settings.iter().rfind(|(key, _)| *key == "slack");
        let slack = slack.map_or(0.0, |(_, value)| value.parse().unwrap());
        let lane = argument.split('[').next().unwrap().rsplit(':').next();
        let (size, read, absolute, relative): (_, fn(u64) -> f64, _, _) = match lane.unwrap() {
            "half" => (2, |it| Format::Half.value(it), 0.0, 0.002),
            "float" => (4, |it| Format::Float.value(it), 0.0, 1e-4),
            "double" => (8, f64::from_bits, 0.0, 1e-12),
            "uchar" | "unorm_int8" | "image2d" => (1, |it| it as f64, slack, 0.0),
            _ => (4, |it| it as f64, 0.0, 0.0),
        };
        let number = |bytes: &[u8]| read(bytes.iter().rfold(0, |n, &it| n << 8 | u64::from(it)));
        let [ours, theirs] = results.map(|it| it.chunks(size).map(number));
        let is_close = |a: f64, b: f64| {
            let bound = absolute + relative * a.abs().min(b.abs()).max(1.0);
            a == b || (a.is_nan() && b.is_nan()) || (a - b).abs() <= bound && bound.is_finite()
        };
        let (index, (a, b)) =
            (zip(ours, theirs).enumerate()).find(|(_, it)| !is_close(it.0, it.1))?;
        Some(format!("has {a} and not {b} at byte {}", index * size))
    }
}

/// The text for `TYPE[SIZE]=ITEMS`, where `head` is all before the `]`.
fn buffer(head: &str, items: &str, random: &mut Rng) -> String {
    let repeated = |item| {
        let (item, times) = str::split_once(item, '*').unwrap_or((item, "1"));
        repeat_n(item, times.parse().unwrap())
    };
    let items: Vec<_> = items.split(',').flat_map(repeated).collect();
    let (ty, size) = head.split_once('[').unwrap();
    let count: usize = (size.split('x').map(|it| it.parse::<usize>().unwrap())).product();
    let (drawn, size) = if ty.starts_with("image") {
        let channels = if ty.contains(":r:") { 1 } else { 4 };
        (count * channels, size.into())
    } else {
        // A long buffer repeats, to be quick to parse. The period is odd, so that rows differ.
        let turns = if items.iter().any(|it| it.contains("..")) {
            (4096 / items.len()).min(251)
        } else {
            1
        };
        let period = count.min(items.len() * turns);
        (period, count.next_multiple_of(period).to_string())
    };
    let values = (items.iter().cycle().take(drawn)).map(|item| match item.split_once("..") {
        Some((low, high)) if low.contains('.') => {
            let [low, high] = [low, high].map(|it| it.parse::<f64>().unwrap());
            format!("{:.5}", low + random.f64() * (high - low))
        }
        Some((low, high)) => {
            (random.i64(low.parse::<i64>().unwrap()..=high.parse().unwrap())).to_string()
        }
        None => item.to_string(),
    });
    format!("{ty}[{size}]={}", Vec::from_iter(values).join(","))
}
