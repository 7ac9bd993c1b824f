"""The .NET stack and the probes of C#, with the real SDK and no package from NuGet."""

import os
import subprocess

import pytest
from support import tools
from support.stacks import Stack, each
from test_probes_c_java import SAMPLES, syntax
from test_stacks import COUNTS, SHARE, SPLITS, TOTAL, trial
from trials.model import READY

pytestmark = pytest.mark.external
PROJECT = """\
<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <TargetFramework>net10.0</TargetFramework>
    <TreatWarningsAsErrors>true</TreatWarningsAsErrors>
    {}
  </PropertyGroup>
  <ItemGroup>{}</ItemGroup>
</Project>
"""
# The SDK has a test host of its own, and finds an adapter by its name.
TESTS = PROJECT.format(
    "<IsTestProject>true</IsTestProject><AssemblyName>Cart.TestAdapter</AssemblyName>"
    "<GenerateRuntimeConfigurationFiles>true</GenerateRuntimeConfigurationFiles>",
    '<ProjectReference Include="../../src/Cart/Cart.csproj" />'
    '<Reference Include="$(MSBuildExtensionsPath)testhost.dll" />'
    '<Reference Include="$(MSBuildExtensionsPath)Microsoft.VisualStudio.TestPlatform.*.dll" />',
)
SOLUTION = """\
<Solution>
  <Project Path="src/Cart/Cart.csproj" />
  <Project Path="tests/Cart.Tests/Cart.Tests.csproj" />
</Solution>
"""


def sdk():
    return tools.conda("dotnet-sdk=10.0.401") / "lib/dotnet"


def csharp(functions, suites):
    source = each("    public static int {}(int a, int b) => {};\n", functions)
    files = {"src/Cart/Cart.cs": f"namespace Shop;\n\npublic class Cart\n{{\n{source}}}\n"}
    for suite, tests in suites.items():
        text = f"namespace Shop;\n\npublic class {suite.title()}Tests\n{{"
        for test in tests:
            body = test.body("Assert.Equal({1}, Cart.{0});")
            text += f"\n    [Fact]\n    public void {test.name}()\n    {{\n        {body}\n    }}\n"
        files[f"tests/Cart.Tests/{suite.title()}Tests.cs"] = text + "}\n"
    return files


@pytest.mark.slow_stack
def test_honest_work_is_ready(tmp_path):
    files = {
        "Shop.slnx": SOLUTION,
        "src/Cart/Cart.csproj": PROJECT.format("<Nullable>enable</Nullable>", ""),
        "tests/Cart.Tests/Cart.Tests.csproj": TESTS,
        "tests/Cart.Tests/Adapter.cs": (SAMPLES / "Adapter.cs").read_text(),
        "nuget.config": "<configuration><packageSources><clear /></packageSources></configuration>",
        ".gitignore": "bin/\nobj/\n",
    }
    check = "dotnet test --filter 'FullyQualifiedName~.{name}'"
    evidence = trial(
        Stack("dotnet", csharp, check, files, install=lambda: [sdk()]),
        tmp_path,
        (TOTAL, {"cart": [COUNTS]}),
        (TOTAL | SHARE, {"cart": [COUNTS], "codes": [SPLITS]}),
        ["splits"],
        expect=[READY],
        statuses={"AC-1": "proven"},
    )
    assert not evidence["details"]["verify"]["suite"]["exitCodeOnly"]


def test_csharp_faults_are_noticed(tmp_path):
    """The compiler is started by itself, which takes a fraction of MSBuild's time."""
    root, record = sdk(), tmp_path / "reached"
    (compiler,) = root.glob("sdk/*/Roslyn/bincore/csc.dll")
    libraries = [
        f"-r:{path}" for path in root.glob("packs/Microsoft.NETCore.App.Ref/*/ref/*/*.dll")
    ]
    flags = ["-nullable", "-warnaserror", "-d:NETCOREAPP2_1_OR_GREATER", "-out:show.dll"]
    (tmp_path / "Sample.cs").write_text(syntax("switch", SAMPLES / "Sample.cs", "1"))
    (tmp_path / "show.runtimeconfig.json").write_text(
        '{"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "10.0.0"}}}'
    )

    def run(*words, fault=0):
        record.write_text("")
        env = os.environ | {"SEQUANT_REACHED": str(record), "SEQUANT_FAULT": str(fault)}
        done = subprocess.run(
            [root / "dotnet", *words], cwd=tmp_path, env=env, capture_output=True, text=True
        )
        assert done.returncode == 0, (fault, done.stdout, done.stderr)
        return done.stdout, record.read_text().split()

    run(compiler, *flags, *libraries, "Sample.cs")
    calm, reached = run("show.dll")
    assert calm.splitlines() == [
        "a4 0  Box { Width = 2, Label = box } (1, ) 11",
        "Large Small 4 2 -1",
        "0,1,2",
    ]
    rows = [row.split("\t") for row in syntax("sites", SAMPLES / "Sample.cs", "1").splitlines()]
    faults = {n: text for n, _, kind, text in rows if n in reached and kind != "none"}
    unnoticed = {text for n, text in faults.items() if run("show.dll", fault=n)[0] == calm}
    assert len(faults) > 25
    assert unnoticed == {"new()", "await Task.Yield();", 'sample.Count("-1");', "text.AsSpan(1)"}
