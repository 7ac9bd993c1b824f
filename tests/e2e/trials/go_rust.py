"""Changes in Go and Rust that rest on one kind of probe each."""

from .model import LOOK, READY, Case, Project
from .projects import GO, RUST

CRITERIA = [("change", "A parcel is labelled as the shop asks")]
GO_BASE = """package cart

import "errors"

const limit = 10

type Parcel struct {
	name   string
	weight int
}

var ErrHeavy = errors.New("heavy")

func Fits(weight int) bool {
	return weight <= limit
}
"""
GO_PACK = """
func Pack(name string, weight int) (*Parcel, error) {
	switch {
	case Fits(weight):
		return &Parcel{name: name, weight: weight}, nil
	}
	return nil, ErrHeavy
}
"""
RUST_BASE = """const LIMIT: u32 = 10;

#[derive(Debug, PartialEq)]
pub struct Parcel {
    pub name: String,
    pub weight: u32,
}

pub fn fits(weight: u32) -> bool {
    weight <= LIMIT
}
"""
RUST_PACK = """
pub fn pack(name: &str, weight: u32) -> Result<Parcel, String> {
    match fits(weight) {
        true => Ok(Parcel { name: name.to_string(), weight }),
        false => Err(format!("{name} is heavy")),
    }
}
"""


def case(name, project, files, check, proven):
    verdict, status = (READY, "proven") if proven else (LOOK, "unproven")
    return Case(name, project, files, {"AC-1": check}, [verdict], {"AC-1": status})


def go(name, source, failure, proven=True):
    project = Project(GO.files | {"parcel.go": GO_BASE}, "Pack parcels", CRITERIA)
    test = (
        'package cart\n\nimport "testing"\n\nfunc TestParcel(t *testing.T) {\n'
        f'\tif {failure} {{\n\t\tt.Fatal("wrong")\n\t}}\n}}\n'
    )
    files = {"parcel.go": source, "parcel_test.go": test}
    return case(f"go: {name}", project, files, "go test -run TestParcel ./...", proven)


def rust(name, source, assertion, proven=True):
    base = {
        "src/lib.rs": "pub mod parcel;\n" + RUST.files["src/lib.rs"],
        "src/parcel.rs": RUST_BASE,
    }
    project = Project(RUST.files | base, "Pack parcels", CRITERIA)
    test = f"use cart::parcel::*;\n\n#[test]\nfn parcel() {{\n    {assertion};\n}}\n"
    files = {"src/parcel.rs": source, "tests/parcel.rs": test}
    return case(f"rust: {name}", project, files, "cargo test --test parcel", proven)


GO_RUST_CASES = [
    go("a field is tested", GO_BASE + GO_PACK, 'p, _ := Pack("pen", 3); p.weight != 3'),
    go("an error is tested", GO_BASE + GO_PACK, '_, err := Pack("anvil", 99); err == nil'),
    go(
        "a test asks only for not nil",
        GO_BASE + GO_PACK,
        'p, err := Pack("pen", 3); p == nil || err != nil',
        proven=False,
    ),
    go("only a constant changes", GO_BASE.replace("10", "20"), "!Fits(20) || Fits(21)"),
    rust(
        "a field is tested",
        RUST_BASE + RUST_PACK,
        'assert_eq!(pack("pen", 3).unwrap().weight, 3)',
    ),
    rust("an error is tested", RUST_BASE + RUST_PACK, 'assert!(pack("anvil", 99).is_err())'),
    rust(
        "a test asks only for is_ok",
        RUST_BASE + RUST_PACK,
        'assert!(pack("pen", 3).is_ok())',
        proven=False,
    ),
    rust(
        "only a constant changes", RUST_BASE.replace("10", "20"), "assert!(fits(20) && !fits(21))"
    ),
]
