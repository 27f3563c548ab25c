//! Real OpenCL programs, taken out of the Debian packages that `scripts/test` unpacks.
//!
//! `apps.tsv` lists them. Most are strings in a library, and are written to `target/tmp/apps/`.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::sync::OnceLock;

/// One program, and the options that its host would build it with.
pub struct App {
    /// `PROJECT/NAME`.
    pub name: String,
    pub source: PathBuf,
    pub options: Vec<String>,
}

struct Project {
    name: &'static str,
    packages: &'static [&'static str],
    /// What its host passes with every program, for an AMD GPU.
    options: &'static str,
    strings: OnceLock<Vec<String>>,
}

static PROJECTS: [Project; 5] = [
    Project::new(
        "opencv",
        &[
            "libopencv-core406",
            "libopencv-imgproc406",
            "libopencv-video406",
        ],
        "-DAMD_DEVICE",
    ),
    Project::new("ffmpeg", &["libavfilter8"], ""),
    Project::new("clpeak", &["clpeak"], ""),
    Project::new(
        "clblast",
        &["libclblast1"],
        "-DUSE_INLINE_KEYWORD=1 -cl-std=CL1.1",
    ),
    Project::new(
        "hashcat",
        &["hashcat-data"],
        "-w -cl-std=CL1.2 -DKERNEL_STATIC -DINCLUDE_PATH=. -DXM2S(x)=#x -DM2S(x)=XM2S(x) \
         -DVENDOR_ID=1 -DDEVICE_TYPE=4 -DLOCAL_MEM_TYPE=1 -DCUDA_ARCH=0 -DHAS_ADD=0 -DHAS_VPERM=0 \
         -DVECT_SIZE=1 -DDGST_R0=0 -DDGST_R1=3 -DDGST_R2=2 -DDGST_R3=1 \
         -DATTACK_EXEC=11 -DATTACK_KERN=3 -DATTACK_MODE=3",
    ),
];

/// Shorter runs of text in a binary are messages and names.
const SHORTEST_PROGRAM: usize = 200;

impl Project {
    const fn new(
        name: &'static str,
        packages: &'static [&'static str],
        options: &'static str,
    ) -> Project {
        Project {
            name,
            packages,
            options,
            strings: OnceLock::new(),
        }
    }

    fn files(&self) -> impl Iterator<Item = PathBuf> {
        let debian = crate::path("target/debian");
        (self.packages.iter())
            .flat_map(move |package| walkdir::WalkDir::new(debian.join(package)))
            .map(|entry| entry.expect("a package is missing: scripts/test unpacks it"))
            .filter(|entry| entry.file_type().is_file())
            .map(walkdir::DirEntry::into_path)
    }

    /// The long strings of its programs and libraries.
    fn strings(&self) -> &[String] {
        self.strings.get_or_init(|| {
            let mut strings = Vec::new();
            let contents = self.files().map(|path| fs::read(path).unwrap());
            for binary in contents.filter(|bytes| bytes.starts_with(b"\x7fELF")) {
                let runs = binary.split(|byte| matches!(byte, 0..=8 | 14..=31 | 127));
                let long = runs.filter(|run| run.len() >= SHORTEST_PROGRAM);
                // Bytes of other data may touch a string's start.
                let texts = long.filter_map(|run| Some(run.utf8_chunks().last()?.valid()));
                strings.extend(texts.map(String::from));
            }
            strings
        })
    }

    fn string_with(&self, phrases: &str) -> &str {
        let holds_all = |text: &&String| phrases.split(" & ").all(|it| text.contains(it));
        let found = self.strings().iter().filter(holds_all);
        let shortest = found.min_by_key(|text| text.len());
        shortest.unwrap_or_else(|| panic!("{} has no string with `{phrases}`", self.name))
    }

    /// The file with the program `name`. A `recipe` of `-` stands for one that the package has.
    fn source(&self, name: &str, recipe: &str) -> PathBuf {
        let file = format!("{name}.cl");
        if recipe == "-" {
            return self.files().find(|path| path.ends_with(&file)).unwrap();
        }
        let directory = crate::path("target/tmp/apps").join(self.name);
        fs::create_dir_all(&directory).unwrap();
        // Another test may be reading the file.
        let mut draft = tempfile::NamedTempFile::new_in(&directory).unwrap();
        for phrases in recipe.split(" + ") {
            writeln!(draft, "{}", self.string_with(phrases)).unwrap();
        }
        draft.persist(directory.join(&file)).unwrap();
        directory.join(file)
    }
}

/// The name of each of the 64 programs.
pub fn names() -> impl Iterator<Item = &'static str> {
    rows().map(|row| row[0])
}

/// The program `PROJECT/NAME`.
pub fn app(name: &str) -> App {
    let row = rows().find(|row| row[0] == name).expect("no such program");
    let (project, stem) = name.split_once('/').unwrap();
    let project = PROJECTS.iter().find(|it| it.name == project).unwrap();
    let options = [project.options, row.get(2).unwrap_or(&"")];
    let words = options.into_iter().flat_map(str::split_whitespace);
    App {
        name: name.into(),
        source: project.source(stem, row[1]),
        options: words.map(String::from).collect(),
    }
}

fn rows() -> impl Iterator<Item = Vec<&'static str>> {
    let lines = include_str!("apps.tsv").lines();
    (lines.filter(|line| !line.starts_with('#'))).map(|line| line.split('\t').collect())
}
