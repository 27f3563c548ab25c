//! Files of numbers, as spreadsheets and NumPy save them.

use radeon_target::emulate::{Argument, DataType, TextArgument};

fn read(ty: &str, file: impl AsRef<[u8]>) -> Result<String, String> {
    let ty: DataType = ty.parse().unwrap();
    let bytes = ty.encode(file).map_err(|error| error.to_string())?;
    Ok(ty.decode(&bytes).join(" "))
}

/// The numbers of a file that is passed as `BUFFER=@FILE`, or the error.
fn read_file(buffer: &str, text: &str) -> Result<String, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let argument = format!("{buffer}=@{}", file.path().display());
    let parsed = TextArgument::parse(&argument).map_err(|error| error.to_string())?;
    let ty = parsed.element_type().unwrap();
    let argument = serde_json::to_value(Argument::from(parsed)).unwrap();
    let bytes: Vec<u8> = serde_json::from_value(argument["Buffer"].clone()).unwrap();
    Ok(ty.decode(&bytes).join(" "))
}

fn assert_refused(result: Result<String, String>, reason: &str) {
    assert!(
        result.as_ref().is_err_and(|it| it.contains(reason)),
        "{result:?} lacks: {reason}"
    );
}

#[test]
fn each_way_of_saving_a_table_gives_its_numbers() {
    for text in [
        "1.5 2\n3 4",
        "1.5, 2,\n3, 4\n",
        "\t1.5,\t2,\n\t3,\t4,\n",
        "1.5\t2\n3\t4\t\t\n",
        "1.5\n2\n3\n4\n\n\n",
        "1.5\r\r\n2\r\r\n3\r\r\n4\r\r\n",
        "\u{feff}x,y\r\n1.5,2\r\n3,4\r\n,\r\n",
        "\"a, b\",\"c\nd\"\n\"1.5\",\"2\"\n\"3\",\"4\"",
        "Länge;Breite\n1,5;2\n3;4,0\n",
        "\"1,5\",2\n3,4",
        "sep=;\nx;y;\n1,5;2;\n3;4;\n",
        "sep=;\n1,5\n2,0\n3,0\n4,0\n",
        "# x, \"y; z\n1.5e+00 2e+00\n\n# more\n3 4\r",
        "x\ty\n1,5\t2,0\n3,0\t4,0\n",
        "1,5\t2\t3\t4,00\n",
        "Measurements of March\nx,y\n1.5,2\n3,4\n",
        "Report; draft, 2024,\nExported,2024-03-01\n,\n\nx,y\n1.5,2\n3,4\n",
        "Report 2024\n===========\n x    y\n 1.5  2\n 3    4\n",
        "Measurements of March\nx\n1.5\n2\n3\n4\n",
        "Measurements of March\n1.5,2\n3,4\n",
        "Mass in kg\n1.5\n2\n3\n4\n",
        ",x,y\n,1.5,2\n,3,4\n",
    ] {
        let numbers = read_file("float[]", text);
        assert_eq!(numbers.as_deref(), Ok("1.5 2 3 4"), "{text:?}");
    }
    for (buffer, text, numbers) in [
        ("int[]", "1.000000000000000000e+00\n-2.5e+01\n", "1 -25"),
        ("int[]", "1.0\n2.\n1e3\n0x1e\n", "1 2 1000 30"),
        ("int[]", "1,0;2,00\n", "1 2"),
        ("long[]", "9007199254740993.0", "9007199254740993"),
        ("half[]", "inf -Infinity 65504", "inf -inf 65504"),
        ("float[]", "nan\n\u{2212}1\n", "nan -1"),
        ("float[]", "1,500;2,25", "1.5 2.25"),
        ("float[]", "x,y\n1,5\n", "1 5"),
        ("float[]", "100,200,300", "100 200 300"),
        ("float[]", "0,1,2\n3,4,5\n", "0 1 2 3 4 5"),
        ("int[]", "1,5\n2,25\n", "1 5 2 25"),
        ("float2[]", "1,5\n2,25\n", "1 5 2 25"),
        ("float2[]", "1 5, 2 25\n", "1 5 2 25"),
        ("float[4]", "1,5\n2,25\n", "1 5 2 25"),
        ("float[4]", "1, 2, 3,\n4,\n", "1 2 3 4"),
        ("int[4]", "0,1\n7,8\n", "0 1 7 8"),
    ] {
        assert_eq!(read_file(buffer, text).as_deref(), Ok(numbers), "{text:?}");
    }
    assert_eq!(read("float", "1,5").unwrap(), "1 5");
}

#[test]
fn what_is_wrong_is_named_with_its_line() {
    for (buffer, text, reason) in [
        ("float[]", "1,,3\n4,5,6\n", "line 1: a cell is empty"),
        ("float[]", "1,2,\n4,5,6\n", "line 1: a cell is empty"),
        ("float[]", ",2,3\n4,5,6\n", "line 1: a cell is empty"),
        ("float[]", "1,2,3\n\n4,5,\n", "line 3: a cell is empty"),
        ("float[]", "x,y\n1,\n2,\n", "line 2: a cell is empty"),
        ("float[]", "a\tb\n1\t2\n\t4\n", "line 3: a cell is empty"),
        ("float[]", "x\n1\n\"\"\n3\n", "line 3: a cell is empty"),
        ("float[]", "x\n1\n\"\"\n", "line 3: a cell is empty"),
        ("float[]", "1\t2\n\t\n3\t4\n", "line 2: a cell is empty"),
        ("float[]", "1\n\n3\n", "line 2: the line is blank"),
        ("float[]", "x,y\n1,2\n,\n3,4\n", "line 3: a cell is empty"),
        ("float[]", "1 2 3\n4 5\n", "line 2: the row's width is 2"),
        ("float[]", "1\n2,5\n", "line 2: the row's width is 2"),
        ("int[]", "x,y\n1,2,3\n", "the header on line 1 is 2"),
        ("int[]", "x y z\n1 2\n", "the header on line 1 is 3"),
        ("float[]", "x\n1,5\n2,5\n", "the header on line 1 is 1"),
        ("float[]", "NA\n1.5\n2.5\n", "line 1: `NA` is not a valid"),
        ("float[]", "x\nNA\n2.5\n", "line 2: `NA` is not a valid"),
        ("float[]", "#N/A\n2.5\n", "line 1: `#N/A` is not a valid"),
        ("float[]", "x\nabout 1\n2\n", "line 2: `about` is not"),
        ("float[]", "a\tb\n1\t\n2\t\n", "the header on line 1 is 2"),
        ("float[]", "-\n2.5\n", "line 1: `-` is not a valid"),
        ("float[]", "$1\n2.5\n", "line 1: `$1` is not a valid"),
        ("float[]", "a,1\n2,3\n", "line 1: `a` is not a valid"),
        ("float[]", "1,2\n#DIV/0!,4\n", "line 2: `#DIV/0!`"),
        ("int[]", "x\ny\n1\n", "line 2: `y` is not a valid int"),
        ("int[]", "1O\n2\n", "line 1: `1O` is not a valid int"),
        ("int[]", "1.0\n2.5\n", "line 2: `2.5` is not a valid int"),
        ("int[]", "1e10", "out of range for int"),
        ("float[]", "1\n1e39\n", "line 2: `1e39` is out of range"),
        ("half[]", "70000", "out of range for half"),
        ("double[]", "1e999", "out of range for double"),
    ] {
        assert_refused(read_file(buffer, text), reason);
    }
}

#[test]
fn what_could_be_read_in_two_ways_is_refused() {
    for (buffer, text, reason) in [
        (
            "float[]",
            "1,5\r\n2,25\r\n",
            "line 1: `1,5` may be one number with a decimal comma",
        ),
        ("float[]", "Mass in kg\n1,5\n2,5\n", "decimal comma"),
        ("float[]", "1,5 2,5\n", "has a space"),
        (
            "float[]",
            "1 234,5;2 500,25\n",
            "line 1: the cell `1 234,5` has a space",
        ),
        ("float[]", "1 234.5\n2 500.25\n", "thousands separator"),
        ("float[]", "1\u{a0}000", "thousands separator"),
        ("float[]", "1,000.5", "thousands separator"),
        ("float[]", "\"1,000.5\"", "thousands separator"),
        ("float[]", "\"1,500\",2", "thousands separator"),
        ("float[]", "1.234;2,5\n", "different decimal marks"),
        ("int[]", "1,234\n12,500\n", "thousands separator"),
        ("float[]", "1;20;3.000\n", "thousands separator"),
        ("int[]", "1,000,000\n", "thousands separator"),
        ("int[]", "1.000\n2.000\n", "thousands separator"),
        (
            "float[]",
            ",a,b\n0,1,2\n",
            "line 1: the first column has no name",
        ),
        (
            "float[]",
            "0,1,2\n1.5,2.5,3.5\n",
            "line 1: the row may be a header",
        ),
        ("int[]", "0\t1\n7\t8\n", "line 1: the row may be a header"),
    ] {
        assert_refused(read_file(buffer, text), reason);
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
        (b"\x93NUMPY\x01".into(), "cut short"),
    ] {
        assert_refused(read("int", file), reason);
    }
}

#[test]
fn an_array_that_is_stored_by_columns_is_read_by_rows() {
    let stored = Vec::from_iter(0..12);
    for (shape, by_rows) in [
        ("(3, 4)", "0 3 6 9 1 4 7 10 2 5 8 11"),
        ("(2, 3, 2)", "0 6 2 8 4 10 1 7 3 9 5 11"),
    ] {
        let file = npy("'|u1'", "True", shape, &stored);
        assert_eq!(read("int", file).unwrap(), by_rows);
    }
}
