//! Values as text and through serde, there and back.

use std::fmt::{Debug, Display};
use std::str::FromStr;

use radeon_target::identify::Evidence;
use radeon_target::*;

#[cfg(feature = "serde")]
use serde::{Serialize, de::DeserializeOwned};
#[cfg(not(feature = "serde"))]
use {Send as DeserializeOwned, Sync as Serialize};

#[track_caller]
fn round_trip<T>(values: impl IntoIterator<Item = T>)
where
    T: Debug + Display + FromStr<Err = ParseError> + PartialEq + Serialize + DeserializeOwned,
{
    for value in values {
        assert_eq!(value.to_string().parse::<T>().as_ref(), Ok(&value));
        #[cfg(feature = "serde")]
        {
            let stored = serde_json::to_value(&value).unwrap();
            assert_eq!(stored, value.to_string());
            assert_eq!(serde_json::from_value::<T>(stored).unwrap(), value);
        }
    }
}

fn subtargets() -> Vec<Subtarget> {
    let names = Chip::all().map(Chip::name).chain(["SI"]);
    let features = ["", "-fp64,+soft-fp64", "+mwgs-2-8-4,+cal=990,+noalias"];
    let of_name = |name| features.map(|features| Subtarget::new(name, features).unwrap());
    names.flat_map(of_name).collect()
}

#[test]
fn every_value_reads_back() {
    macro_rules! of_enums {
        ($($type:ty),*) => { $(round_trip(<$type>::ALL.iter().copied());)* };
    }
    of_enums!(
        AddressSpace,
        AmdilGeneration,
        Capability,
        Dialect,
        Encoding,
        Evidence
    );
    of_enums!(
        ExecutionMode,
        Feature,
        Generation,
        Isa,
        OccupancyLimit,
        Resource
    );
    of_enums!(
        abi::ArgumentKind,
        abi::BoundBuffer,
        abi::BufferSlot,
        abi::EntryValue
    );
    of_enums!(
        abi::LaunchValue,
        abi::Need,
        abi::RegisterBank,
        abi::ScalarType
    );
    of_enums!(Limit, Operation, Subnormals);
    round_trip(Chip::all());
    round_trip(Processor::all());
    round_trip(
        Processor::all()
            .map(Processor::abilities)
            .chain([Abilities::all()]),
    );
    round_trip(
        subtargets()
            .iter()
            .map(Subtarget::hardware)
            .chain([Capabilities::all()]),
    );
    round_trip(subtargets().iter().map(Subtarget::default_work_group_size));
    round_trip(subtargets());
}

#[test]
fn a_set_is_its_members_with_commas_between() {
    let set = Abilities::CALLS | Abilities::FMA_F32;
    assert_eq!(set.to_string(), "calls,fma_f32");
    assert_eq!(" FMA_F32, calls,".parse(), Ok(set));
    let error = "fma, imagse".parse::<Capabilities>().unwrap_err();
    assert_eq!((error.span(), error.suggestion()), (5..11, Some("images")));
}

#[test]
fn a_subtarget_goes_back_to_its_builder() {
    for gpu in subtargets() {
        assert_eq!(gpu.to_builder().build(), gpu);
        let added = format!("{gpu},+debug").parse();
        assert_eq!(Ok(gpu.to_builder().enable(Feature::Debug).build()), added);
    }
    let legacy = Subtarget::legacy("cayman", "+cal=990").unwrap();
    let strict = legacy.to_builder().build();
    assert_eq!(
        (strict.is_legacy(), strict.cal_version()),
        (false, Some(990))
    );
}

#[cfg(feature = "serde")]
#[test]
fn answers_are_stored_and_a_legacy_subtarget_is_not() {
    use serde_json::{from_str, json, to_string, to_value};

    let gpus = subtargets();
    let common = CommonGround::of(&gpus).unwrap();
    assert_eq!(
        from_str::<CommonGround>(&to_string(&common).unwrap()).unwrap(),
        common
    );
    let layout = gpus[0].data_layout(Dialect::Llvm22);
    assert_eq!(
        from_str::<DataLayout>(&to_string(&layout).unwrap()).unwrap(),
        layout
    );
    let usage = ResourceUsage::new(20).with_local_memory(4096);
    assert_eq!(
        from_str::<ResourceUsage>(&to_string(&usage).unwrap()).unwrap(),
        usage
    );
    let occupancy = crate::chip("cypress").occupancy(usage, 64);
    assert_eq!(
        from_str::<Occupancy>(&to_string(&occupancy).unwrap()).unwrap(),
        occupancy
    );
    assert_eq!(
        to_value(identify::identify("hd5870")).unwrap(),
        json!({ "chips": ["cypress"], "evidence": "retail_name", "may_be_newer": false })
    );
    assert!(from_str::<Subtarget>(r#""cypress,+fp46""#).is_err());
    assert!(to_string(&Subtarget::legacy("cypress", "").unwrap()).is_err());
}
