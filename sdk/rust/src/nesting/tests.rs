use super::Language::{JavaScript, Python};
use super::*;

#[test]
fn stops_every_kind_of_depth() {
    for unit in ["(", "[a, ", "a + ", "a\n.b", "-", "f()", "await ", "x => ", "if (a) b; else "] {
        assert!(guard("a.js", &unit.repeat(5000), JavaScript).is_some(), "{unit}");
    }
    for unit in ["if (a)\n", "with (a)\n", "A<B, "] {
        assert!(guard("a.js", &unit.repeat(5000), JavaScript).is_some(), "{unit}");
    }
    let left_deep = "(".repeat(100) + "1" + &("+1".repeat(300) + ")").repeat(100);
    assert!(guard("a.py", &left_deep, Python).is_some());
    assert!(guard("a.js", &"`${".repeat(5000), JavaScript).is_some());
    for unit in ["(", "not ", "lambda: ", "f'{", "a if b else ", "lambda a, b: ", "yield a, "] {
        assert!(guard("a.py", &unit.repeat(5000), Python).is_some(), "{unit}");
    }
    let stairs: String = (0..500).map(|depth| " ".repeat(depth) + "if a:\n").collect();
    assert!(guard("a.py", &stairs, Python).is_some());
}

#[test]
fn lets_long_flat_code_through() {
    let script =
        ["a = b.c(d)\n", "a = '(';", "// (\n", "x = /[(]/;", "`(${a}`;", "if(a){b}", "if (a) b\n"];
    for unit in script.into_iter().chain(["A<B, C>, ", "1 << a, ", "a<=b, ", "a < b\n"]) {
        assert_eq!(guard("a.js", &unit.repeat(5000), JavaScript), None, "{unit}");
    }
    for unit in ["# (\n", "a = f'{{({b}'\n", "'''(\n'''\n", "if a:\n  b = -c\nelse:\n  d()\n"] {
        assert_eq!(guard("a.py", &unit.repeat(5000), Python), None, "{unit}");
    }
    assert_eq!(guard("a.py", &format!("[{}]", "lambda a, b: c, ".repeat(5000)), Python), None);
    assert_eq!(guard("a.py", &("(".repeat(200) + &")".repeat(200)), Python), None);
}
