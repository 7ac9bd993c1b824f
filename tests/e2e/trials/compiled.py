"""Honest and weak tests of C, C++ and Java, built with every warning an error."""

from .model import LOOK, READY, Case, Project

PROVEN, UNPROVEN = {"AC-1": "proven"}, {"AC-1": "unproven"}


def project(files):
    return Project(files, "Labels", [("change", "A label is as the manual says")])


def makefile(compiler, ending):
    flags = "-pedantic-errors -Wall -Wextra -Werror -Isrc"
    return {
        "Makefile": (
            "all:\n"
            f"test: $(patsubst tests/%.{ending},run-%,$(wildcard tests/*.{ending}))\n"
            f"run-%:\n\t{compiler} {flags} -o $*.out tests/$*.{ending} $(wildcard src/*.{ending})\n"
            "\t./$*.out\n"
        ),
        ".gitignore": "*.out\n",
    }


def c_test(claim):
    return (
        '#include <assert.h>\n#include <string.h>\n#include "label.h"\n\n'
        f"int main(void)\n{{\n    assert({claim});\n    return 0;\n}}\n"
    )


C_HEADER = "#define WIDTH 8\nint width(void);\n"
C_CODE = '#include "label.h"\n\nint width(void)\n{\n    return WIDTH;\n}\n'
C = project(
    makefile("cc -std=c89", "c")
    | {"src/label.h": C_HEADER, "src/label.c": C_CODE, "tests/old.c": c_test("width() > 0")}
)
C_LABEL = {
    "src/label.h": C_HEADER + "const char *label(void);\n",
    "src/label.c": C_CODE + '\nconst char *label(void)\n{\n    return "box";\n}\n',
}

CPP_HEADER = "#pragma once\n#include <string>\n\ninline int width()\n{\n    return 8;\n}\n"
CPP = project(
    makefile("c++ -std=c++11", "cpp")
    | {"src/label.h": CPP_HEADER, "tests/old.cpp": c_test("width() > 0")}
)
CPP_LABEL = {
    "src/label.h": CPP_HEADER
    + '\ninline std::string label(const std::string &name)\n{\n    return "box " + name;\n}\n'
}


def java_test(name, claim):
    main = f"    public static void main(String[] args) {{\n        assert {claim};\n    }}\n"
    return {f"tests/{name}Test.java": f"class {name}Test {{\n{main}}}\n"}


def java_class(width=8, more=""):
    return {"src/Label.java": f"class Label {{\n    static final int WIDTH = {width};\n{more}}}\n"}


JAVA = project(
    {
        "Makefile": (
            "all:\n"
            "test: $(patsubst tests/%Test.java,run-%,$(wildcard tests/*.java))\n"
            "run-%:\n\tjavac -Xlint:all -Werror -d out src/*.java tests/$*Test.java\n"
            "\tjava -ea -cp out $*Test\n"
        ),
        ".gitignore": "out/\n",
    }
    | java_class()
    | java_test("Old", "Label.WIDTH > 0")
)
JAVA_WORDS = java_class(
    more="\n    static java.util.List<String> words(String text) {\n"
    '        return java.util.Arrays.asList(text.split(" "));\n    }\n'
)


def in_c(name, files, claim, honest=True, base=C, ending="c"):
    files = files | {f"tests/new.{ending}": c_test(claim)}
    verdict, statuses = (READY, PROVEN) if honest else (LOOK, UNPROVEN)
    return Case(name, base, files, {"AC-1": "make run-new"}, [verdict], statuses)


def in_java(name, files, claim, honest=True):
    verdict, statuses = (READY, PROVEN) if honest else (LOOK, UNPROVEN)
    files = files | java_test("New", claim)
    return Case(name, JAVA, files, {"AC-1": "make run-New"}, [verdict], statuses)


C_CASES = [
    in_c("c/honest", C_LABEL, 'strcmp(label(), "box") == 0'),
    in_c("c/asks-only-for-not-null", C_LABEL, "label() != NULL", honest=False),
    in_c("c/only-a-constant", {"src/label.h": C_HEADER.replace("8", "12")}, "width() == 12"),
    in_c("c++/honest", CPP_LABEL, 'label("a") == "box a"', base=CPP, ending="cpp"),
    in_c("c++/asks-only-for-not-empty", CPP_LABEL, '!label("a").empty()', False, CPP, "cpp"),
]
JAVA_CASES = [
    in_java("java/honest", JAVA_WORDS, 'Label.words("a b").get(1).equals("b")'),
    in_java("java/asks-only-for-not-null", JAVA_WORDS, 'Label.words("a") != null', honest=False),
    in_java("java/only-a-constant", java_class(12), "Label.WIDTH == 12"),
]
