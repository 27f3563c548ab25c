//! From a seed to a kernel.
//!
//! `profile` picks what the kernel is made of. `numbers`, `expressions` and `statements` make code of
//! any shape, and `idioms` the shapes that chance would seldom hit. `variables`, `parameters` and
//! `functions` declare what they use, and `results` stores what they have computed.

mod expressions;
mod functions;
mod idioms;
mod numbers;
mod parameters;
mod profile;
mod results;
mod statements;
mod variables;

use std::rc::Rc;

use fastrand::Rng;

use super::syntax::*;
pub use profile::{KINDS, Kind, Profile};
use statements::Position;

struct Generator {
    rng: Rng,
    profile: Profile,
    /// Each name at program scope ends in it, so that kernels can share a program.
    seed: u64,
    names: usize,
    /// The offset of the variable that an expression read last.
    last_read: Option<usize>,
    preamble: String,
    bytes: Vec<u8>,
    local_bytes: usize,
    functions: Vec<Rc<Function>>,
    parameters: Vec<Parameter>,
    scope: Scope,
}

/// What belongs to the function that is being made.
#[derive(Default)]
struct Scope {
    is_kernel: bool,
    declarations: String,
    /// Gives the variables their first values, so that no jump can skip that.
    prologue: Vec<Statement>,
    readable: Vec<Variable>,
    writable: Vec<Variable>,
    /// Those whose last values a kernel stores.
    results: Vec<Variable>,
    /// Those that the compiler cannot know, and that nothing assigns.
    inputs: Vec<Variable>,
    /// Arrays of structs.
    records: Vec<Variable>,
    /// The labels that a `goto` awaits, and those that one may go back to.
    labels_ahead: Vec<Label>,
    labels_behind: Vec<Label>,
}

pub fn profile(seed: u64) -> Profile {
    Profile::new(&mut Rng::with_seed(seed))
}

/// Kernels of the seed's profile, without end.
pub fn kernels(seed: u64) -> impl Iterator<Item = Kernel> {
    let mut rng = Rng::with_seed(seed);
    let profile = Profile::new(&mut rng);
    std::iter::repeat_with(move || {
        let generator = Generator {
            rng: rng.fork(),
            profile: profile.clone(),
            seed,
            names: 0,
            last_read: None,
            preamble: String::new(),
            bytes: vec![0; LOCAL_ID + Type::UINT.size()],
            local_bytes: 0,
            functions: Vec::new(),
            parameters: Vec::new(),
            scope: Scope::default(),
        };
        generator.kernel()
    })
}

impl Generator {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        self.rng.choice(choices).unwrap().clone()
    }

    fn one_in(&mut self, times: u32) -> bool {
        self.rng.u32(..times) == 0
    }

    fn is_general(&self) -> bool {
        self.profile.has(Kind::General)
    }

    fn unique(&mut self) -> usize {
        self.names += 1;
        self.names
    }

    fn name(&mut self, stem: &str) -> String {
        format!("{stem}{}", self.unique())
    }

    fn global_name(&mut self, stem: &str) -> String {
        format!("{}_{}", self.name(stem), self.seed)
    }

    fn kernel(mut self) -> Kernel {
        if self.is_general() {
            (0..self.rng.usize(..3)).for_each(|_| self.function());
        }
        self.open_kernel();
        // These go last, so that an idiom's buffer is the first, which may lie at address 0.
        let last_parameters = std::mem::take(&mut self.parameters);
        let mut body = Vec::new();
        let regions = if self.is_general() {
            self.rng.usize(1..3)
        } else {
            1
        };
        for _ in 0..regions {
            body.push(self.region());
            if (self.is_general() || self.profile.has(Kind::Sharing)) && self.rng.bool() {
                body.push(self.exchange());
            }
        }
        body.extend(self.store_results());
        self.parameters.extend(last_parameters);
        Kernel {
            name: format!("k{}", self.seed),
            grid: self.profile.grid,
            preamble: self.preamble,
            functions: self.functions,
            parameters: self.parameters,
            declarations: self.scope.declarations,
            body: [self.scope.prologue, body].concat(),
            bytes: self.bytes,
        }
    }

    /// Gives the kernel a uniform value, divergent ones, and some variables.
    fn open_kernel(&mut self) {
        let value = if self.rng.bool() {
            self.rng.i128(1..9)
        } else {
            self.number(Type::UINT)
        };
        let uniform = self.argument(Type::UINT, &[value]);
        let divergent = self.input(Type::UINT, |it| it.number(Type::UINT));
        self.scope.is_kernel = true;
        self.scope.inputs = vec![uniform, divergent, variables::global_id()];
        if self.is_general() {
            let ty = self.scalar();
            let table = self.array(Space::Constant, ty, 16);
            self.scope.inputs.extend([variables::local_id(), table]);
        }
        self.scope.readable = self.scope.inputs.clone();
        if self.is_general() || self.profile.has(Kind::Branches) {
            (0..self.rng.usize(2..5)).for_each(|_| self.any_variable());
        }
    }

    /// Statements that no jump enters or leaves, with an idiom of each of the profile's kinds.
    fn region(&mut self) -> Statement {
        let position = Position::outermost(&self.profile);
        let mut body = Vec::new();
        for kind in self.profile.kinds.clone() {
            body.extend(match kind {
                Kind::Branches | Kind::General => self.block(position),
                _ if position.nesting > 0 => [self.block(position), self.idiom(kind)].concat(),
                _ => (0..self.rng.usize(1..3))
                    .flat_map(|_| self.idiom(kind))
                    .collect(),
            });
        }
        self.close_region(body)
    }
}
