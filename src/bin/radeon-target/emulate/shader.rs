//! `radeon-target run`, for a vertex or a pixel shader.

use std::collections::BTreeMap;
use std::fmt::Display;

use radeon_target::Subtarget;
use radeon_target::abi::{Addressing, Filter, Image};
use radeon_target::emulate::{DataType, TextArgument};
use radeon_target::inspect::CompiledObject;
use radeon_target::report::RunReport;
use radeon_target::simulate::{
    Draw, Export, Exports, SamplerState, Shader, ShaderStage, Simulator, Texture,
};

use super::run::failure;
use super::save::{self, Save};
use super::{Output, RunArgs};
use crate::compile::Writer;
use crate::{Context, Failure, output};

/// The corners of a parameter that is not given: texture coordinates across the rectangle.
const ACROSS: [[f32; 4]; 3] = [
    [0.0, 0.0, 0.0, 1.0],
    [1.0, 0.0, 0.0, 1.0],
    [0.0, 1.0, 0.0, 1.0],
];

/// A number, and what is bound to it.
type Binding = (u32, String);

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Shaders")]
#[group(id = "shader_inputs")]
pub struct Args {
    /// Run the shader of this stage; with --raw, the code is such a shader
    #[arg(long, value_enum)]
    stage: Option<Stage>,

    /// Four numbers for each vertex or pixel, or four for all; or `position`
    #[arg(long = "register", value_name = "N=VALUES", value_parser = binding)]
    registers: Vec<Binding>,

    /// Four floats, or four for each of the top left, top right and bottom left corner
    /// [default: 0,0,0,1, 1,0,0,1, 0,1,0,1]
    #[arg(long = "parameter", value_name = "N=VALUES", value_parser = binding)]
    parameters: Vec<Binding>,

    /// A constant buffer
    #[arg(long, value_name = "N=VALUES", value_parser = binding)]
    constants: Vec<Binding>,

    /// A buffer for fetches, whose stride is the size of its type
    #[arg(long = "buffer", value_name = "N=VALUES", value_parser = binding)]
    buffers: Vec<Binding>,

    /// A texture, as @FILE.png or as an image argument; repeat it for each mipmap level
    #[arg(long = "texture", value_name = "N=IMAGE", value_parser = binding)]
    textures: Vec<Binding>,

    /// A sampler, such as 0=linear,repeat [default: nearest,clamp_to_edge]
    #[arg(long = "sampler", value_name = "N=MODES", value_parser = binding)]
    samplers: Vec<Binding>,

    /// Warn of faults that a card would survive, and go on
    #[arg(long)]
    keep_going: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Stage {
    Vertex,
    Pixel,
}

fn binding(text: &str) -> Result<Binding, &'static str> {
    let parts = text.split_once('=');
    let binding = parts.and_then(|(number, value)| Some((number.parse().ok()?, value.into())));
    binding.ok_or("expected a number, `=` and a value")
}

impl Args {
    pub fn is_empty(&self) -> bool {
        *self == Args::default()
    }

    pub fn stage(&self) -> Option<ShaderStage> {
        self.stage.map(|stage| match stage {
            Stage::Vertex => ShaderStage::Vertex,
            Stage::Pixel => ShaderStage::Pixel,
        })
    }
}

/// The object's shader that is asked for; `None` if a kernel is.
pub fn choose<'a>(
    args: &RunArgs,
    object: &'a CompiledObject,
) -> Result<Option<Shader<'a>>, Failure> {
    let (name, stage) = (args.launch.kernel.as_deref(), args.shader.stage());
    let shaders = object.kernels().iter().filter(|it| it.is_shader());
    let has_only_shaders = (1..=shaders.clone().count()).contains(&object.kernels().len());
    let is_named = shaders.clone().any(|it| Some(it.name()) == name);
    if !(has_only_shaders || is_named) && args.shader.is_empty() {
        return Ok(None);
    }
    let Some(stage) = stage else {
        return Shader::of_object(object, name).map(Some).map_err(failure);
    };
    let shaders = shaders.filter(|it| name.is_none_or(|name| name == it.name()));
    let shaders = shaders.flat_map(|it| Shader::of_object(object, Some(it.name())));
    match &Vec::from_iter(shaders.filter(|it| it.stage() == stage))[..] {
        [only] => Ok(Some(only.clone())),
        [] => Err(Failure::refused(format_args!(
            "the program has no {stage} shader{}",
            name.map_or(String::new(), |name| format!(" `{name}`"))
        ))),
        _ => Err(Failure::refused(format_args!(
            "the program has several {stage} shaders\n  help: `--kernel` names one"
        ))),
    }
}

pub fn run(
    args: &RunArgs,
    shader: &Shader<'_>,
    subtarget: &Subtarget,
    writer: &mut Writer,
    context: &Context,
) -> Result<(), Failure> {
    if !(args.launch.arguments.is_empty()
        && args.launch.group_size.is_empty()
        && args.launch.global_offset.is_empty())
    {
        return Err(Failure::usage(format_args!(
            "`{}` is a shader, which has no arguments, group size or offset; `run --help` lists its inputs",
            shader.name().escape_debug()
        )));
    }
    if args.engine.card.is_some() {
        return Err(Failure::usage(
            "a card runs only kernels: leave out `--card` for a shader",
        ));
    }
    let export = |output: &Output| match (*output, shader.stage()) {
        (Output::Export(export), _) => export,
        (Output::Index(index), ShaderStage::Vertex) => Export::Parameter(index),
        (Output::Index(index), _) => Export::Pixel(index),
    };
    let vector: DataType = "float4".parse().expect("it is a type");
    let mut saves = Vec::new();
    for (output, path, as_text) in args.saves() {
        let export = export(output);
        let is_image = matches!(export, Export::Pixel(_));
        let save = Save::new(export, path, vector, is_image, as_text)?;
        saves.push((export, save));
    }
    save::check_streams(&saves, context)?;
    let draw = draw(args, shader.stage(), writer)?;

    let mut simulator = args.engine.configure(Simulator::new(), context);
    if args.shader.keep_going {
        simulator = simulator.tolerate_faults(|fault| output::warn(fault));
    }
    let exports = simulator.run_shader(shader, subtarget, &draw);
    let exports = exports.map_err(failure)?;
    let mut printed = Vec::from_iter(args.print.iter().map(export));
    for &wanted in printed.iter().chain(saves.iter().map(|it| &it.0)) {
        check_exported(&exports, wanted)?;
    }
    if printed.is_empty() && saves.is_empty() {
        printed.extend(exports.list());
    }
    let report = RunReport::of_shader(subtarget, shader, &exports, printed)
        .with_profile(simulator.profiles().into_values().next());
    save::write_all(&saves, &report, writer, context, |&export, save| {
        Ok(match export {
            Export::Pixel(target) if save.is_picture() => {
                save.of_image(&exports.image(target).expect("it is exported"))
            }
            _ => save.of_bytes(exports.bytes(export).expect("it is exported")),
        })
    })
}

fn check_exported(exports: &Exports, wanted: Export) -> Result<(), Failure> {
    if exports.bytes(wanted).is_some() {
        return Ok(());
    }
    let all = Vec::from_iter(exports.list().map(|it| it.to_string())).join(", ");
    Err(Failure::refused(format_args!(
        "the shader does not export {wanted}, only: {all}"
    )))
}

fn refused(flag: &str, number: u32, why: impl Display) -> Failure {
    Failure::refused(format_args!("--{flag} {number}: {why}"))
}

/// Reads an argument of `run`, or only its values if they have the form `implied`.
fn parse(
    flag: &str,
    (number, text): &Binding,
    implied: &str,
    writer: &mut Writer,
) -> Result<(Vec<u8>, TextArgument), Failure> {
    let has_type = text.starts_with(char::is_alphabetic)
        && !["raw@", "nan", "inf"].iter().any(|it| text.starts_with(it));
    let parsed = match has_type {
        true => TextArgument::parse(text),
        false => TextArgument::parse(&format!("{implied}={text}")),
    };
    let parsed = parsed.map_err(|error| refused(flag, *number, error))?;
    writer.protect(parsed.file());
    let is_right = parsed.image_size().is_some() == implied.starts_with("image");
    let bytes = parsed.bytes().filter(|_| is_right).map(Vec::from);
    let bytes =
        bytes.ok_or_else(|| refused(flag, *number, format!("expected the form `{implied}=…`")))?;
    Ok((bytes, parsed))
}

fn draw(args: &RunArgs, stage: ShaderStage, writer: &mut Writer) -> Result<Draw, Failure> {
    let inputs = &args.shader;
    let mut levels = BTreeMap::<u32, Vec<Image>>::new();
    for texture in &inputs.textures {
        let image = Image::from_buffer(parse("texture", texture, "image2d", writer)?.0);
        let image = image.map_err(|error| refused("texture", texture.0, error))?;
        levels.entry(texture.0).or_default().push(image);
    }
    let mut numbers = |flag, binding| parse(flag, binding, "float[]", writer);
    let (positions, given): (Vec<_>, Vec<_>) =
        inputs.registers.iter().partition(|it| it.1 == "position");
    let given = given
        .into_iter()
        .map(|it| Ok((it.0, numbers("register", it)?.0)));
    let registers = given.collect::<Result<Vec<_>, Failure>>()?;

    let vectors = registers.iter().map(|(_, bytes)| bytes.len() as u32 / 16);
    let of_registers = [vectors.max().unwrap_or(0).max(1)];
    let of_texture = levels.values().next().map(|it| it[0].size());
    let of_texture = of_texture.filter(|it| stage == ShaderStage::Pixel && it.len() <= 2);
    let stated = args.launch.size.as_ref().map(|it| &it.global_size[..]);
    let mut draw = match (stage, stated.or(of_texture).unwrap_or(&of_registers)) {
        (ShaderStage::Vertex, &[count]) => Draw::vertices(count),
        (ShaderStage::Vertex, _) | (_, [_, _, _, ..]) => {
            return Err(Failure::usage(
                "--global-size is a number of vertices, or the width and the height of the pixels",
            ));
        }
        (_, size) => {
            let draw = Draw::pixels(size[0], size.get(1).copied().unwrap_or(1));
            (0..Draw::PARAMETERS).fold(draw, |draw, number| draw.parameter(number, ACROSS))
        }
    };
    draw = draw.time_limit(args.guards.kernel_time_limit);
    draw = args.threads.into_iter().fold(draw, Draw::threads);
    draw = positions.iter().fold(draw, |draw, it| draw.position(it.0));
    for (number, bytes) in registers {
        draw = draw.register(number, &bytes);
    }
    for parameter in &inputs.parameters {
        let (bytes, _) = numbers("parameter", parameter)?;
        let floats = Vec::from_iter(bytes.as_chunks().0.iter().map(|it| f32::from_le_bytes(*it)));
        let corners = match floats.as_chunks() {
            (&[all], []) => [all; 3],
            (&[first, second, third], []) => [first, second, third],
            _ => {
                return Err(refused(
                    "parameter",
                    parameter.0,
                    "expected 4 floats, or 12",
                ));
            }
        };
        draw = draw.parameter(parameter.0, corners);
    }
    for constants in &inputs.constants {
        draw = draw.constants(constants.0, &numbers("constants", constants)?.0);
    }
    for buffer in &inputs.buffers {
        let (bytes, parsed) = numbers("buffer", buffer)?;
        if levels.contains_key(&buffer.0) {
            return Err(refused("buffer", buffer.0, "a texture has that number too"));
        }
        let stride = parsed.element_type().map_or(bytes.len(), DataType::size);
        draw = draw.buffer(buffer.0, &bytes, stride as u32);
    }
    for (number, levels) in levels {
        let texture = Texture::with_levels(levels).map_err(|it| refused("texture", number, it))?;
        draw = draw.texture(number, texture);
    }
    let plain = SamplerState::new(Addressing::ClampToEdge, Filter::Nearest);
    draw = (0..Draw::SAMPLERS).fold(draw, |draw, number| draw.sampler(number, plain));
    for (number, modes) in &inputs.samplers {
        let sampler = modes
            .parse()
            .map_err(|it| refused("sampler", *number, it))?;
        draw = draw.sampler(*number, sampler);
    }
    Ok(draw)
}
