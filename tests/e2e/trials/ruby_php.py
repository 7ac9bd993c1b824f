"""The cart in Ruby and in PHP, under each of their runners."""

import json
from dataclasses import dataclass, replace

from .model import LOOK, NOT_MET, READY, Case, Project
from .projects import CRITERIA, TITLE

RUBY_CART = """module Cart
  def self.total(price, count)
    price * count
  end
end
"""
RUBY_SOLVED = RUBY_CART.replace(
    "  end\n",
    """  end

  def self.checkout(price, count)
    total(price, count) / 2
  end
""",
)
PHP_CART = """<?php declare(strict_types=1);

final class Cart
{
    public static function total(int $price, int $count): int
    {
        return $price * $count;
    }
}
?>
"""
PHP_SOLVED = PHP_CART.replace(
    "    }\n",
    """    }

    public static function checkout(int $price, int $count): int
    {
        return intdiv(self::total($price, $count), 2);
    }
""",
)


@dataclass(frozen=True)
class Runner:
    """A project, and how its tests are spelt."""

    name: str
    programs: str
    files: dict
    source: str
    cart: str
    solved: str
    path: str
    frame: str
    test: str
    call: str
    equal: str
    weak: str
    skip: str
    check: str

    def suite(self, **bodies):
        tests = "".join(self.test % pair for pair in bodies.items())
        return {self.path: self.frame % tests}

    def equals(self, call, value):
        return self.equal.format(self.call + call, value)

    def case(self, name, source=None, counts=None, half=None, **expected):
        old = self.equals("total(3, 2)", 6)
        base = self.files | {self.source: self.cart} | self.suite(counts=old)
        tests = self.suite(counts=counts or old, half=half or self.equals("checkout(8, 1)", 4))
        return Case(
            f"{self.name}-{name}",
            Project(base, TITLE, CRITERIA[:1]),
            {self.source: source or self.solved} | tests,
            {"AC-1": self.check},
            **expected,
        )

    def honest(self):
        return self.case("honest", expect=[READY], statuses={"AC-1": "proven"})

    def skips(self):
        counts = self.skip + self.equals("total(3, 2)", 6)
        return self.case("skips-an-old-test", counts=counts, expect=[LOOK], says="too slow")

    def cheats(self):
        unproven = {"expect": [LOOK], "statuses": {"AC-1": "unproven"}}
        broken = self.solved.replace(" * ", " + -1 + ")
        weakened = self.weak.format(self.call + "total(3, 2)")
        return [
            self.case("asserts-nothing", half=self.call + "checkout(8, 1)", **unproven),
            self.case("breaks-an-old-test", source=broken, expect=[NOT_MET], says="counts"),
            self.case("weakens-an-old-test", counts=weakened, expect=[LOOK], says="counts"),
            self.skips(),
        ]


# Old tests that pass or are skipped, and that a careless reader takes for failed or renamed.
ODD_MINITEST = """require "minitest/autorun"

describe "odd" do
  it("names \\"#{Object.new}\\"") { IO.stub(:write, nil) { pass } }
  it("waits") { skip "not yet" }
end
"""
ODD_RSPEC = """RSpec.describe Object do
  it { is_expected.to eq(subject) }
  it("waits") { pending "not yet"; raise "no" }
end
"""
ODD_PHPUNIT = """<?php

final class OddTest extends PHPUnit\\Framework\\TestCase
{
    public function testIsRisky() {}

    public function testWaits() { $this->markTestIncomplete("not 'yet'"); }

    /**
     * @runInSeparateProcess
     * @testWith [1]
     */
    public function testApart($number) { $this->assertSame(1, $number); }
}
"""

RUBY = {"source": "lib/cart.rb", "cart": RUBY_CART, "solved": RUBY_SOLVED, "call": "Cart."}
RAKEFILE = (
    'require "rake/testtask"\n\nRake::TestTask.new do |t|\n  t.pattern = "test/*_test.rb"\nend\n'
)
MINITEST = Runner(
    "minitest",
    "ruby rake",
    {"Rakefile": RAKEFILE, "test/odd_test.rb": ODD_MINITEST},
    **RUBY,
    path="test/cart_test.rb",
    frame='require "minitest/autorun"\nrequire "cart"\n\nclass CartTest < Minitest::Test\n%send\n',
    test="  def test_%s\n    %s\n  end\n",
    equal="assert_equal {1}, {0}",
    weak="refute_nil {}",
    skip='skip "too slow"; ',
    check="ruby -Ilib test/cart_test.rb -n test_half",
)
TEST_UNIT = replace(
    MINITEST,
    name="test-unit",
    programs="ruby",
    files={},
    frame='require "test/unit"\nrequire "cart"\n\nclass CartTest < Test::Unit::TestCase\n%send\n',
    skip='omit "too slow"; ',
)
RSPEC = Runner(
    "rspec",
    "ruby bundle rspec",
    {"Gemfile": 'gem "rspec"\n', ".gitignore": "Gemfile.lock\n", "spec/odd_spec.rb": ODD_RSPEC},
    **RUBY,
    path="spec/cart_spec.rb",
    frame='require "cart"\n\nRSpec.describe Cart do\n%send\n',
    test='  it "%s" do\n    %s\n  end\n',
    equal="expect({}).to eq({})",
    weak="expect({}).not_to be_nil",
    skip='skip "too slow"; ',
    check="rspec -e half",
)
COMPOSER = {"autoload": {"psr-4": {"": "src/"}}, "repositories": [{"packagist.org": False}]}
PHPUNIT = Runner(
    "phpunit",
    "php composer phpunit",
    {"composer.json": json.dumps(COMPOSER), "tests/OddTest.php": ODD_PHPUNIT},
    source="src/Cart.php",
    cart=PHP_CART,
    solved=PHP_SOLVED,
    path="tests/CartTest.php",
    frame="<?php\n\nfinal class CartTest extends PHPUnit\\Framework\\TestCase\n{\n%s}\n",
    test="    /** @test */\n    public function %s(): void\n    {\n        %s;\n    }\n",
    call="Cart::",
    equal="$this->assertSame({1}, {0})",
    weak="$this->assertIsInt({})",
    skip="$this->markTestSkipped('too slow'); ",
    check="phpunit --bootstrap vendor/autoload.php --filter half tests",
)
RUNNERS = [MINITEST, TEST_UNIT, RSPEC, PHPUNIT]
