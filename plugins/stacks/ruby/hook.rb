# Makes minitest, RSpec and test-unit write one line of JSON for each test. RubyGems loads this file
# as Ruby starts. It requires nothing, since Bundler has yet to choose the version of each library.
module SequantReport
  FOLDER = File.expand_path("../..", __dir__)
  START = Dir.pwd
  NAME = Module.instance_method(:name)
  # Taken now, since tests put stubs in their place.
  WRITE = IO.method(:write)
  LINES = IO.method(:readlines)

  class << self
    # Only the outermost run counts: the tests may start runners of their own.
    def start(runner, kind)
      return if @runner

      @runner = runner
      @path = File.join(FOLDER, "..", "reports", "#{Process.pid}.#{kind}")
      WRITE.call(@path, "", mode: "ab")
      WATCH.disable
      %w[RUBYLIB BUNDLER_ORIG_RUBYLIB].each do |name|
        ENV[name] &&= (ENV[name].split(":") - [FOLDER]).join(":")
      end
    end

    def add(runner, row)
      return unless runner.equal?(@runner)

      pairs = row.select { |_, value| value }.map { |key, value| %("#{key}":#{json(value)}) }
      WRITE.call(@path, "{#{pairs.join(",")}}\n", mode: "ab")
    end

    # A row with no status says that tests were left out.
    def stopped(runner)
      add(runner, {})
    end

    def explain(error)
      own = Array(error.backtrace).map { |line| utf8(line) }.grep_v(%r{/gems/|/lib/ruby/|/rubygems/})
      "#{error.class}: #{utf8(error.message)[0, 4000]}\n#{own.first(5).join("\n")}"
    end

    def source_line(file, line)
      @lines ||= {}
      (@lines[file] ||= LINES.call(file, encoding: "UTF-8"))[line - 1].to_s.scrub.strip
    rescue SystemCallError, TypeError
      ""
    end

    # An object's address differs in each run.
    def title(*parts)
      parts.map { |part| utf8(part) }.join(" > ").gsub(/0x\h{8,}/, "0x")
    end

    private

    def utf8(text)
      text.to_s.dup.force_encoding("UTF-8").scrub
    end

    def json(value)
      return "true" if value == true

      %("#{utf8(value)[0, 6000].gsub(/["\\\x00-\x1f]/) { |char| format("\\u%04x", char.ord) }}")
    end
  end

  module Minitest
    def start
      SequantReport.start(self, "minitest")
      super
    end

    def record(result)
      file, line = result.source_location if result.respond_to?(:source_location)
      group = result.respond_to?(:klass) ? result.klass : result.class.name
      status = result.skipped? ? "skipped" : result.passed? ? "passed" : "failed"
      SequantReport.add(self, name: SequantReport.title(group, sequant_name(result.name, file, line)),
        status: status, file: file && File.expand_path(file, START), message: result.failure&.message)
      super
    end

    private

    # The name as it is written. Specs are numbered, and Rails joins the words of `test "a b"`.
    def sequant_name(name, file, line)
      return name.to_s.sub(/\Atest_\d{4}_/, "") if name.to_s.b.match?(/\Atest_\d{4}_/)

      words = SequantReport.source_line(file, line)[/\Atest[ (]*(["'])(.*)\1/, 2]
      words && "test_#{words.gsub(/\s+/, "_")}".b == name.to_s.b ? words : name
    end
  end

  module RSpec
    def start(*)
      SequantReport.start(self, "rspec")
      super
    end

    # RSpec names an example that has no name after its last matcher, if it gets that far.
    def example_started(example)
      data = example.metadata
      @sequant_name = data[:description].to_s
      @sequant_name = SequantReport.source_line(data[:absolute_file_path], data[:line_number]) if @sequant_name.empty?
      super
    end

    def example_finished(example)
      result = example.execution_result
      groups = example.example_group.parent_groups.reverse.map(&:description)
      SequantReport.add(self, name: SequantReport.title(*groups, @sequant_name),
        status: result.status == :pending ? "skipped" : result.status,
        file: File.expand_path(example.metadata[:rerun_file_path], START),
        message: result.exception ? SequantReport.explain(result.exception) : result.pending_message)
      super
    end

    # After a file that does not load, RSpec runs nothing.
    def notify_non_example_exception(error, context)
      SequantReport.start(self, "rspec")
      file = context[/while loading (.*?\.rb)\./, 1]
      SequantReport.add(self, name: file || context, status: "failed", broken: true,
        file: file && File.expand_path(file, START), message: SequantReport.explain(error))
      SequantReport.stopped(self) if file
      super
    end

    def fail_fast_limit_met?
      false
    end
  end

  module TestUnit
    def run(result, *, **)
      SequantReport.start(result, "testunit")
      known = result.faults.size
      value = super
      faults = result.faults.drop(known).reject { |fault| fault.label == "Notification" }
      failure = faults.find { |fault| %w[Failure Error].include?(fault.label) }
      file, = method(method_name).source_location if respond_to?(method_name)
      SequantReport.add(result, name: SequantReport.title(self.class.name, local_name),
        status: failure ? "failed" : faults.empty? ? "passed" : "skipped",
        file: file && File.expand_path(file, START), message: failure ? failure.long_display : faults.first&.message)
      value
    end
  end

  LISTENERS = {
    "Minitest::CompositeReporter" => Minitest,
    "RSpec::Core::Reporter" => RSpec,
    "Test::Unit::TestCase" => TestUnit
  }.freeze

  # Waits for a runner to be defined, since most programs load none.
  WATCH = TracePoint.new(:end) do |point|
    listener = LISTENERS[NAME.bind(point.self).call]
    point.self.prepend(listener) if listener
  end
  WATCH.enable
end
