//! Offers a stand-in to other processes. Its node is a plain file, whose ioctls `linux/preload.c` sends here.
//! Without that preload they fail, so nothing can reach a real card.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::unix::fs::FileExt;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;
use std::thread;

use radeon_target::card::{Domain, KernelDriver, Query};

use super::{StandIn, checker};

static PRELOAD: LazyLock<PathBuf> =
    LazyLock::new(|| checker::build("preload", &[], &["-shared", "-fPIC"]));

/// In the order of the preload's list.
const QUERIES: [Query; 4] = [
    Query::DeviceId,
    Query::AccelerationWorks,
    Query::ShaderEngines,
    Query::Resets,
];

/// Where the file has an object that is mapped. Linux's offsets lie above 4 GiB too.
fn offset(handle: u32) -> u64 {
    (1 << 32) + (u64::from(handle) << 24)
}

fn receive<const N: usize>(peer: &mut UnixStream, count: u64) -> io::Result<Vec<[u8; N]>> {
    let mut items = vec![[0; N]; count as usize];
    peer.read_exact(items.as_flattened_mut())?;
    Ok(items)
}

impl StandIn {
    pub fn node(&self) -> PathBuf {
        self.home().join("node")
    }

    /// Makes this the card at [`node`](Self::node) for `command`.
    pub fn offer_to<'c>(&self, command: &'c mut Command) -> &'c mut Command {
        let socket = self.home().join("socket");
        if let Ok(node) = File::create_new(self.node()) {
            let listener = UnixListener::bind(&socket).unwrap();
            // The thread must not keep the directory alive.
            let (chip, state, home) = (
                self.chip,
                self.state.clone(),
                std::sync::Arc::downgrade(&self.home),
            );
            thread::spawn(move || {
                for peer in listener.incoming() {
                    let (state, home) = (state.clone(), home.upgrade().unwrap());
                    let (mut card, mut peer) = (StandIn { chip, state, home }, peer.unwrap());
                    while card.answer(&mut peer, &node).is_ok() {}
                }
            });
        }
        command
            .env("LD_PRELOAD", &*PRELOAD)
            .env("STAND_IN_NODE", self.node())
            .env("STAND_IN_SOCKET", socket)
            .env("XDG_STATE_HOME", self.home())
    }

    /// Fails once the process has ended.
    fn answer(&mut self, peer: &mut UnixStream, node: &File) -> io::Result<()> {
        let question = receive(peer, 3)?;
        let [call, first, second] = [0, 1, 2].map(|it| u64::from_ne_bytes(question[it]));
        let (handle, one) = (first as u32, |number: u32| [number.into(), 0]);
        let numbers = match call {
            0 => self.version().map(|it| it.1.map(u64::from)),
            1 => self.query(QUERIES[first as usize]).map(one),
            2 => self.capacity(Domain::Vram).map(|it| [it; 2]),
            3 => self
                .create(first, [Domain::Vram, Domain::Gtt][second as usize])
                .map(one),
            4 => self.close(handle).map(|()| [0; 2]),
            5 => {
                let end = offset(handle) + self.state().objects[&handle].1.len() as u64;
                node.set_len(end.max(node.metadata()?.len()))?;
                Ok([offset(handle), 0])
            }
            6 => {
                let [words, list] = [receive(peer, first)?, receive(peer, 3 * second)?]
                    .map(|it| Vec::from_iter(it.into_iter().map(u32::from_ne_bytes)));
                self.execute_mapped(&words, list.as_chunks().0, node)
                    .map(|()| [0; 2])
            }
            _ => self.wait_idle(handle).map(|()| [0; 2]),
        };
        let answer = match numbers {
            Ok([first, second]) => [0, first, second],
            Err(error) => [error.raw_os_error().unwrap() as u64, 0, 0],
        };
        peer.write_all(answer.map(u64::to_ne_bytes).as_flattened())?;
        peer.write_all(format!("{:\0<16}", self.state().name).as_bytes())
    }

    /// `list` has each object's handle, and the domains in which it is read and written.
    fn execute_mapped(&mut self, words: &[u32], list: &[[u32; 3]], node: &File) -> io::Result<()> {
        let mapped = list
            .iter()
            .filter(|it| it[1] == Domain::Gtt as u32)
            .map(|it| it[0]);
        for handle in mapped.clone() {
            // The file ends early if the object has never been mapped.
            node.read_at(
                &mut self.state().objects.get_mut(&handle).unwrap().1,
                offset(handle),
            )?;
        }
        self.execute(
            words,
            &Vec::from_iter(list.iter().map(|it| (it[0], it[2] == it[1]))),
        )?;
        (mapped.clone())
            .try_for_each(|it| node.write_all_at(&self.state().objects[&it].1, offset(it)))
    }
}
