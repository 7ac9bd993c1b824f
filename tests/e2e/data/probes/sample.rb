# frozen_string_literal: true

# Every form that gets a probe. Each result is printed.
module Sample
  VERSION = "1.0"
  LIMIT = 10
  Point = Struct.new(:x, :y)

  class Box
    include Comparable
    attr_reader :items

    def initialize(first = 1, last: 2)
      @items = [first, last]
    end

    def add(item)
      return unless item

      @items << item
    end

    def refill
      @items.clear
      top_up
    end

    private

    def top_up
      @items.push(7)
    end
  end

  def self.size(number)
    if number > LIMIT
      "large"
    elsif number.zero?
      nil
    else
      :small # the last statement is not the last node
    end
  end

  def self.word(number)
    word = case number
           when 1 then "one"
           else "many"
           end
    <<~TEXT
      #{word}!
    TEXT
  end

  def self.parse(text)
    raise ArgumentError unless text

    Integer(text)
  rescue ArgumentError
    -1
  end

  def self.double(numbers) = numbers.map { |number| number * 2 }

  def self.sum(numbers)
    total = 0
    numbers.each do |number|
      next if number.odd?

      total += number
    end
    total
  end

  def self.year(text)
    $1 if text =~ /(\d+)/ && defined?(LIMIT)
  end

  def self.shapes
    [{ at: Point.new(3, 4) }, 5..6]
  end
end
