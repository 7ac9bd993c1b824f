<?php declare(strict_types=1);

namespace Sample;

/** Every form that gets a probe. Each result is printed. */
final class Box
{
    public const LIMIT = 10;
    private string $label = 'box';
    private array $items = [];

    public function __construct(public readonly bool $open = true) {}

    public function add(?int $item): void
    {
        if ($item === null) return; else $this->items[] = $item;
        $this->label .= '+';
    }

    public function &items(): array
    {
        return $this->items;
    }
}

enum Size
{
    case Small;
    case Large;
}

function size(int $number): Size
{
    return $number > Box::LIMIT ? Size::Large : Size::Small;
}

function find(int $number): ?int
{
    if ($number < 0):
        return null;
    endif;
    return $number;
}

function word(int $number): string
{
    $word = match ($number) {
        1 => 'one',
        default => 'many',
    };
    return <<<TEXT
        {$word}!
        TEXT;
}

function sum(array $numbers): int
{
    $total = 0;
    foreach ($numbers as $number) {
        if ($number % 2) continue;
        $total += $number;
    }
    return $total;
}

function first(array $numbers): string
{
    $first = reset($numbers) or $first = 'none';
    return "$first";
}

function pairs(): iterable
{
    yield 'box' => new Box(false);
    yield 'double' => (fn (int $number) => $number * 2)(2 + 1);
}
?>
