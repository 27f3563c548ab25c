//! The flags that describe a launch.

use radeon_target::emulate::{Launch, TextArgument};

#[derive(clap::Args)]
#[group(id = "launch")]
pub struct Args {
    /// The kernel or shader, if the program has several
    #[arg(short, long, value_name = "NAME")]
    pub kernel: Option<String>,

    #[command(flatten)]
    pub size: Option<StatedSize>,

    /// The size of a work-group [default: the kernel's required size, or that of +mwgs]
    #[arg(long, value_name = "X[,Y[,Z]]", value_delimiter = ',')]
    pub group_size: Vec<u32>,

    /// The global id of the first work-item
    #[arg(long, value_name = "X[,Y[,Z]]", value_delimiter = ',')]
    pub global_offset: Vec<u32>,

    /// The next argument of the kernel; see below
    #[arg(short, long = "arg", value_name = "ARGUMENT")]
    pub arguments: Vec<String>,
}

// A separate struct, because clap makes a group `None` when its flags have only their defaults.
#[derive(clap::Args)]
pub struct StatedSize {
    /// How many work-items, vertices or pixels to run; with images and without this flag, one for each pixel
    #[arg(
        short,
        long,
        value_name = "X[,Y[,Z]]",
        value_delimiter = ',',
        default_value = "1"
    )]
    pub global_size: Vec<u32>,
}

impl Args {
    /// The launch with these parsed `arguments`. Unless its size is stated, it has that of the first image
    /// that is `wanted`, or else of the first image.
    pub fn with(&self, arguments: Vec<TextArgument>, wanted: &[&usize]) -> Launch {
        let wanted = wanted.iter().map(|&&index| &arguments[index]);
        let of_image = wanted.chain(&arguments).find_map(TextArgument::image_size);
        let stated = self.size.as_ref().map(|size| &size.global_size[..]);
        let mut launch =
            Launch::new(stated.or(of_image).unwrap_or(&[1])).global_offset(&self.global_offset);
        launch = self.kernel.iter().fold(launch, Launch::kernel);
        if !self.group_size.is_empty() {
            launch = launch.group_size(&self.group_size);
        }
        let arguments = arguments.into_iter().map(Into::into);
        arguments.fold(launch, Launch::argument)
    }
}
