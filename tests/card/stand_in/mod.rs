//! A stand-in for Linux's `radeon` driver and a card. It is the only card that any test can reach.
//!
//! - `checker`: Linux's own code accepts or refuses each stream, and relocates it.
//! - `gpu`: executes what comes out of that.
//! - `node`: offers all this to other processes, as a plain file.

pub mod checker;
pub mod gpu;
pub mod node;

use std::collections::HashMap;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use radeon_target::Chip;
use radeon_target::card::{Card, Domain, KernelDriver, ListedObject, Query, Record, Step};
use radeon_target::emulate::RunError;
use tempfile::TempDir;
use test_support::pm4;

use gpu::{Gpu, Placed};

const PAGE: u64 = 4096;
const EINVAL: i32 = 22;
const EAGAIN: i32 = 11;
const ENOMEM: i32 = 12;

/// Changes a stream on its way to Linux.
pub type Tamper = Box<dyn FnMut(&mut [u32]) + Send>;

/// What a test may set, and what it finds afterwards.
pub struct State {
    pub name: &'static str,
    pub version: [u32; 2],
    pub pci_id: u16,
    pub engines: u32,
    pub is_accelerated: bool,
    pub capacity: u64,
    pub resets: u32,
    /// The error of each wait.
    pub wait_error: Option<ErrorKind>,
    /// The card's error in reciprocals and the like, in floats.
    pub skew: i8,
    /// It gets only the streams that launch a kernel.
    pub tamper: Option<Tamper>,

    pub submissions: usize,
    pub launches: usize,
    /// Why Linux has refused a stream, or the card has hung.
    pub complaints: Vec<String>,
    pub faults: Vec<RunError>,
    pub objects: HashMap<u32, (Domain, Vec<u8>)>,
    handles: u32,
    has_hung: bool,
}

/// A clone is the same card.
#[derive(Clone)]
pub struct StandIn {
    pub chip: Chip,
    state: Arc<Mutex<State>>,
    home: Arc<TempDir>,
}

impl StandIn {
    /// A card that has had no self-test.
    pub fn untested(chip: &str) -> StandIn {
        let chip: Chip = chip.parse().unwrap();
        let state = State {
            name: "radeon",
            version: [2, 50],
            pci_id: chip.pci_ids()[0],
            engines: chip.shader_engines(),
            is_accelerated: true,
            capacity: 1 << 30,
            resets: 3,
            wait_error: None,
            skew: 0,
            tamper: None,
            submissions: 0,
            launches: 0,
            complaints: Vec::new(),
            faults: Vec::new(),
            objects: HashMap::new(),
            handles: 0,
            has_hung: false,
        };
        StandIn {
            chip,
            state: Arc::new(Mutex::new(state)),
            home: Arc::new(TempDir::new().unwrap()),
        }
    }

    /// A card whose record says that it has passed every step but these.
    pub fn failing(chip: &str, failed: &[&str]) -> StandIn {
        let card = StandIn::untested(chip);
        let mut text = format!(
            "radeon-target self-test: version 1\nrelease: 0.1.0\ncard: 1002:{:04x}\ndriver: radeon 2.50\n",
            card.state().pci_id
        );
        for name in Step::all().iter().map(Step::name) {
            let outcome = if failed.contains(&name) {
                "failed"
            } else {
                "passed"
            };
            text += &format!("{name}: {outcome}\n");
        }
        fs::create_dir(card.records()).unwrap();
        fs::write(card.record(), text).unwrap();
        card
    }

    pub fn tested(chip: &str) -> StandIn {
        StandIn::failing(chip, &[])
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// A directory of its own, which serves as `XDG_STATE_HOME`.
    pub fn home(&self) -> &Path {
        self.home.path()
    }

    pub fn records(&self) -> PathBuf {
        self.home().join("radeon-target")
    }

    pub fn record(&self) -> PathBuf {
        Record::path(&self.records(), self.state().pci_id)
    }

    pub fn driver(&self) -> Box<dyn KernelDriver> {
        Box::new(self.clone())
    }

    pub fn card(&self) -> Card {
        Card::new(self.driver(), &self.records()).unwrap()
    }

    #[track_caller]
    pub fn assert_content(&self) {
        let state = self.state();
        let (complaints, faults) = (&state.complaints, &state.faults);
        assert!(
            complaints.is_empty() && faults.is_empty(),
            "{}: {complaints:?} {faults:?}",
            self.chip
        );
    }

    /// `objects` has each one's handle, and whether it may be written.
    fn execute(&self, words: &[u32], objects: &[(u32, bool)]) -> io::Result<()> {
        let (state, mut words) = (&mut *self.state(), words.to_vec());
        assert!(words.len().is_multiple_of(8), "the stream is not padded");
        state.submissions += 1;
        if pm4::packets(&words)
            .iter()
            .any(|it| it.opcode == pm4::DISPATCH_DIRECT)
        {
            state.launches += 1;
            state.tamper.iter_mut().for_each(|it| it(&mut words));
        }
        // Objects move between submissions, and lie above 4 GiB.
        let shift = (state.submissions as u64 % 7) * PAGE;
        let place = |(&(handle, may_be_written), number): (_, u64)| Placed {
            address: (number << 35) - PAGE + shift,
            bytes: std::mem::take(&mut state.objects.get_mut(&handle).unwrap().1),
            may_be_written,
        };
        let mut placed = Vec::from_iter(objects.iter().zip(1..).map(place));
        let extents = Vec::from_iter(placed.iter().map(|it| [it.address, it.bytes.len() as u64]));
        let checked = checker::check(self.chip, &words, &extents);
        if let Ok(words) = &checked
            && let Err(why) =
                Gpu::new(self.chip, state.skew, &mut placed, &mut state.faults).execute(words)
        {
            state.complaints.push(why);
            state.has_hung = true;
        }
        for ((handle, _), placed) in objects.iter().zip(placed) {
            state.objects.get_mut(handle).unwrap().1 = placed.bytes;
        }
        checked.map(drop).map_err(|why| {
            state.complaints.push(why);
            io::Error::from_raw_os_error(EINVAL)
        })
    }
}

impl KernelDriver for StandIn {
    fn version(&mut self) -> io::Result<(String, [u32; 2])> {
        let state = self.state();
        Ok((state.name.into(), state.version))
    }

    fn query(&mut self, query: Query) -> io::Result<u32> {
        let state = self.state();
        Ok(match query {
            Query::DeviceId => state.pci_id.into(),
            Query::AccelerationWorks => state.is_accelerated.into(),
            Query::ShaderEngines => state.engines,
            Query::Resets => state.resets,
            _ => unimplemented!("{query:?}"),
        })
    }

    fn capacity(&mut self, _: Domain) -> io::Result<u64> {
        Ok(self.state().capacity)
    }

    fn create(&mut self, size: u64, domain: Domain) -> io::Result<u32> {
        let state = &mut *self.state();
        if size > state.capacity {
            return Err(io::Error::from_raw_os_error(ENOMEM));
        }
        // A card's memory is not cleared. A large object is a ring, whose pages nothing here touches.
        let leftover = if size < 8 << 20 { 0xa5 } else { 0 };
        let bytes = vec![leftover; size.next_multiple_of(PAGE) as usize];
        state.handles += 1;
        state.objects.insert(state.handles, (domain, bytes));
        Ok(state.handles)
    }

    fn close(&mut self, handle: u32) -> io::Result<()> {
        self.state()
            .objects
            .remove(&handle)
            .expect("the object is closed twice");
        Ok(())
    }

    fn write(&mut self, handle: u32, bytes: &[u8]) -> io::Result<()> {
        self.state().objects.get_mut(&handle).unwrap().1[..bytes.len()].copy_from_slice(bytes);
        Ok(())
    }

    fn read(&mut self, handle: u32, bytes: &mut [u8]) -> io::Result<()> {
        bytes.copy_from_slice(&self.state().objects[&handle].1[..bytes.len()]);
        Ok(())
    }

    fn submit(&mut self, words: &[u32], objects: &[ListedObject]) -> io::Result<()> {
        assert!(
            objects
                .iter()
                .all(|it| self.state().objects[&it.handle].0 == it.domain)
        );
        self.execute(
            words,
            &Vec::from_iter(objects.iter().map(|it| (it.handle, it.is_written))),
        )
    }

    /// Linux resets a card that has hung, and the wait then fails.
    fn wait_idle(&mut self, _: u32) -> io::Result<()> {
        let state = &mut *self.state();
        if std::mem::take(&mut state.has_hung) {
            state.resets += 1;
            return Err(io::Error::from_raw_os_error(EAGAIN));
        }
        state.wait_error.map_or(Ok(()), |kind| Err(kind.into()))
    }
}
