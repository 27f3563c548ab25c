//! Files of numbers, as spreadsheets and NumPy save them.

use radeon_target::emulate::{DataType, TextArgument};

use crate::stock;
use crate::support::{assert_has, command, directory};

fn read(ty: &str, file: impl AsRef<[u8]>) -> Result<String, String> {
    let ty: DataType = ty.parse().unwrap();
    let bytes = ty.encode(file).map_err(|error| error.to_string())?;
    Ok(ty.decode(&bytes).join(" "))
}

#[test]
fn each_way_of_saving_a_table_gives_its_numbers() {
    for text in [
        "1.5 2\n3 4",
        "1.5, 2, 3,\n4,\n",
        "1.5\t\t2\n3\t4\t\t\n",
        "\u{feff}x,y\r\n1.5,2\r\n3,4\r\n,\r\n",
        "\"a, b\",\"c\"\n\"1.5\",\"2\"\n\"3\",\"4\"",
        "Länge;Breite\n1,5;2\n3;4,0\n",
        "\"1,5\",2\n3,4",
        "sep=;\nx;y;\n1,5;2;\n3;4;\n",
        "# x, y; z\n1.5e+00 2e+00\n\n3 4\r",
    ] {
        assert_eq!(read("float", text).as_deref(), Ok("1.5 2 3 4"), "{text:?}");
    }
    let from_savetxt = "1.000000000000000000e+00\n-2.500000000000000000e+01\n";
    assert_eq!(read("int", from_savetxt).unwrap(), "1 -25");
    assert_eq!(
        read("half", "inf -Infinity 65504").unwrap(),
        "inf -inf 65504"
    );
}

#[test]
fn what_is_wrong_is_named_with_its_line() {
    for (ty, text, reason) in [
        ("float", "1,,3\n4,5,6\n", "line 1: a cell is empty"),
        ("float", "1,2,3\n\n4,5,\n", "line 3: a cell is empty"),
        ("float", "a\tb\n1\t2\n\t4\n", "line 3: a cell is empty"),
        (
            "float",
            "1\n1e39\n",
            "line 2: `1e39` is out of range for float",
        ),
        ("float", "1,2\n#DIV/0!,4\n", "line 2: `#DIV/0!`"),
        ("half", "70000", "out of range for half"),
        ("double", "1e999", "out of range for double"),
        ("float", "1\u{a0}000", "thousands separator"),
        ("float", "\"1,000.5\"", "thousands separator"),
        ("float", ",a,b\n0,1,2\n", "may be an index"),
        ("int", "x\ny\n1\n", "line 2: `y` is not a valid int"),
        ("int", "1O\n2\n", "line 1: `1O` is not a valid int"),
    ] {
        let directory = directory(&[("n.csv", text)]);
        let argument = format!("{ty}[]=@{}", directory.path().join("n.csv").display());
        let error = TextArgument::parse(&argument).unwrap_err();
        assert_has(&error.to_string(), &["n.csv: ", reason]);
    }
}

#[test]
fn commas_that_may_be_part_of_a_number_draw_a_warning() {
    for (buffer, text, warning) in [
        ("float[]", "1,5\r\n2,25\r\n", Some("decimal comma")),
        ("float[]", "1,5\t2,25", Some("decimal comma")),
        ("float[]", "1,000.5", Some("thousands separator")),
        ("float[]", "\"1,500\",2", Some("thousands separator")),
        ("float[]", "1,500;2,25", None),
        ("float[4]", "1,5\n2,25\n", None),
        ("float2[]", "1,5\n2,25\n", None),
        ("int[]", "1,5\n2,25\n", None),
        ("float[]", "x,y\n1,5\n", None),
        ("float[]", "100,200,300", None),
    ] {
        let directory = directory(&[("n.csv", text)]);
        let argument = format!("{buffer}=@{}", directory.path().join("n.csv").display());
        let parsed = TextArgument::parse(&argument).unwrap();
        assert_eq!(parsed.warning().is_some(), warning.is_some(), "{text:?}");
        assert_has(parsed.warning().unwrap_or_default(), warning.as_slice());
    }
}

/// A file as the description of the format in NumPy's manual has it.
fn npy(descr: &str, by_columns: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': {descr}, 'fortran_order': {by_columns}, 'shape': {shape}, }}");
    [
        b"\x93NUMPY\x01\0\x76\0",
        format!("{header:117}\n").as_bytes(),
        data,
    ]
    .concat()
}

#[test]
fn a_numpy_array_is_converted_or_refused() {
    let doubles = [0.5f64, -2.0].map(f64::to_le_bytes).concat();
    let plain = |descr, shape, data| npy(descr, "False", shape, data);
    assert_eq!(
        read("float", plain("'<f8'", "(2,)", &doubles)).unwrap(),
        "0.5 -2"
    );
    assert_eq!(
        read("int2", plain("'>i2'", "(1, 2)", &[1, 0, 255, 254])).unwrap(),
        "256 -2"
    );
    assert_eq!(read("uchar", plain("'|b1'", "()", &[1])).unwrap(), "1");
    let nested = "[".repeat(40);
    for (file, reason) in [
        (plain("'<f8'", "(2,)", &doubles), "`0.5` is not a valid int"),
        (plain("'<f8'", "(3,)", &doubles), "cut short"),
        (plain("'<c16'", "(1,)", &doubles), "astype"),
        (plain("[('a', '<f8')]", "(2,)", &doubles), "astype"),
        (plain(&nested, "(2,)", &doubles), "astype"),
        (plain("'<f8'", "(99999999999, 99999999999)", &[]), "astype"),
        (npy("'<i4'", "True", "(2, 2)", &doubles), "by columns"),
        (b"\x93NUMPY\x01".into(), "cut short"),
    ] {
        assert_has(&read("int", file).unwrap_err(), &[reason]);
    }
}

#[test]
fn run_reads_and_saves_numpy_arrays() {
    let directory = directory(&[]);
    let here = directory.path();
    let words = |values: [i32; 2]| values.map(i32::to_le_bytes).concat();
    std::fs::write(
        here.join("k.o"),
        stock::object("cedar", "cl", stock::PROGRAM),
    )
    .unwrap();
    std::fs::write(
        here.join("in.npy"),
        npy("'<i4'", "False", "(2,)", &words([8, 6])),
    )
    .unwrap();
    for form in ["@", "raw@"] {
        let launch = format!("run k.o -k once -g 2 -a int[]={form}in.npy --save 0=out.npy");
        command(here, &launch, 0);
        let saved = std::fs::read(here.join("out.npy")).unwrap();
        assert!(saved.starts_with(b"\x93NUMPY") && saved.ends_with(&words([4, 3])));
        assert_eq!(read("float", saved).unwrap(), "4 3");
    }
}
