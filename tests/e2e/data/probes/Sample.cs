using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

namespace Probes;

public enum Size { Small, Large = 5 }

public record Box(int Width, string Label);

public class Sample
{
    const int Limit = 10;
    readonly List<string> notes = new();
    int count;

    public string Notes => string.Join(",", notes) + count;
    public void Note(string text) => notes.Add(text);
    public static byte Least() => 0;
    public static string? Nothing() => null;
    public static Box Make(int n) => new(n, "box");
    public static (int, string?) Pair() => (1, null);
    public static int[] Twice(int n) => [n, n];
    public static async Task<int> Later(int n) { await Task.Yield(); return n + Limit; }
    public static Size Of(int n) => n switch { > 3 => Size.Large, _ => Size.Small };
    public static int Sum(IQueryable<int> all) => all.Where(n => n > 1).Sum();

    public static IEnumerable<long> Upto(int last)
    {
        for (var i = 0; i < last; i++)
            yield return i;
    }

    public static int Length(object value)
    {
        if (value is not string text)
            return -1;
        var rest = text.AsSpan(1);
        return rest.Length;
    }

    public void Count(string word)
    {
        if (!int.TryParse(word, out var n) || n < 0)
            return;
        count += n;
    }

    static void Main()
    {
        var sample = new Sample();
        sample.Note("a");
        sample.Count("4");
        sample.Count("-1");
        Console.WriteLine($"{sample.Notes} {Least()} {Nothing()} {Make(2)} {Pair()} {Later(1).Result}");
        Console.WriteLine($"{Of(9)} {Of(1)} {Sum(Twice(2).AsQueryable())} {Length("abc")} {Length(1)}");
        Console.WriteLine(string.Join(",", Upto(3).Take(9)));
    }
}
